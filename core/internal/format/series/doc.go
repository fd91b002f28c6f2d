// Package series carries Batches to and from TsFile.
//
// Writing has four parts, of which only the Builder is serial. A Layout maps
// columns to devices and fields. A Grouper turns a block's rows into a run, in
// which they are binary records, filed by a hash of their device. The Builder
// gathers runs in bounded memory, spills to scratch past it, and cuts them into
// tasks that each hold whole devices, or a stretch of time of one large device.
// An Encoder sorts a task, settles duplicates and makes its chunk groups.
//
// The file's bytes depend only on the rows and their order: not on where blocks
// were cut, on the memory budget or on the Pool.
//
// Reading is the reverse: a Scan of an Archive hands out still-compressed pages,
// which a Decoder on any core turns into Batches. An Archive is one TsFile, or the
// files of an IoTDB data folder with their deletions.
package series
