package parquet

import (
	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/storage"
)

// A row needs a page and a dictionary of every leaf at once. heldBytes is the
// memory for them all, and leastHeld is the least share of one.
const heldBytes, leastHeld = 64 << 20, 64 << 10

// repager takes the pages that outgrow a leaf's share, one leaf at a time, and
// writes them to scratch storage as small plain pages. Their offsets are negative.
type repager struct {
	share  int
	spool  *storage.Spool
	passed int64 // bytes spooled for earlier groups, so that no offset comes twice
	cursor cursor
	body   []byte
}

func (g *repager) close() {
	g.passed += g.spool.Size()
	g.spool.Close()
}

func (g *repager) appendStored(dst []byte, p *page) ([]byte, error) {
	_, err := g.spool.ReadAt(columnar.Extend(&dst, int(p.storedSize)), ^p.offset-g.passed)
	return dst, err
}

// nextFlatPage moves a leaf that does not repeat on to a page that is within its share.
func (r *chunkReader) nextFlatPage() error {
	if len(r.queue) == 0 {
		if _, err := r.nextPage(); err != nil || r.heldSize() <= r.repager.share {
			return err
		}
		if err := r.repage(); err != nil {
			return err
		}
	}
	r.page, r.queue, r.start, r.pageTask = r.queue[0], r.queue[1:], 0, 0
	return nil
}

// repage queues the page in parts. It goes on with the next ones until loading the dictionary has paid.
func (r *chunkReader) repage() error {
	g, c := r.repager, &r.repager.cursor
	c.values.leaf = r.cursor.values.leaf
	for start := g.spool.Size(); ; {
		if err := r.openPage(c); err != nil {
			return err
		}
		rows := max(g.share/2/max(r.pageEntryBytes(), c.values.Width, valueBytes), 1)
		for c.left > 0 {
			if err := c.readRows(min(rows, c.left), nil); err != nil {
				return err
			}
			var made page
			g.body, made = c.appendPage(g.body[:0])
			made.offset = ^(g.passed + g.spool.Size())
			r.queue = append(r.queue, made)
			if _, err := g.spool.Write(g.body); err != nil {
				return err
			}
		}
		if !usesDictionary(r.page.encoding) || g.spool.Size()-start >= int64(r.dictionary.size) {
			return nil
		}
		if more, err := r.nextPage(); err != nil || !more {
			return err
		}
	}
}

// appendPage appends what was read as a plain page.
func (c *cursor) appendPage(dst []byte) ([]byte, page) {
	made, start := page{kind: spec.DataPageV2, entries: int32(c.entries)}, len(dst)
	dst = appendLevels(dst, c.repetitions, c.entries, c.values.Repeats)
	made.repeatBytes = int32(len(dst) - start)
	dst = appendLevels(dst, c.definitions, c.entries, c.values.Defined)
	made.defineBytes = int32(len(dst)-start) - made.repeatBytes
	dst = c.values.appendPlain(dst, &c.read)
	made.size, made.storedSize = int32(len(dst)-start), int32(len(dst)-start)
	return dst, made
}
