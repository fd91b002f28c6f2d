-- Writes the files beside it with PostgreSQL 15: psql -f postgresql.sql
CREATE TEMP TABLE notes (id int, note text, amount numeric);
INSERT INTO notes VALUES
  (1, E'line one\nline two', NULL), (2, E'a\tb', 5.5), (3, E'C:\\tmp\\new', 7.25), (4, '\N', 1.5), (5, NULL, 2.5),
  (6, '"quoted" at the start', 3.5), (7, E'CR\r, form feed\f, backspace\b', 4.5), (8, 'a|b, Zürich', 6.5), (9, '', 8.5), (10, E'ends in \\', 9.5);
\copy notes TO 'postgresql.tsv'
\copy notes TO 'postgresql-pipes.txt' WITH (DELIMITER '|', HEADER)
\pset tuples_only on
\pset format unaligned
SELECT json_agg(notes ORDER BY id) FROM notes \g postgresql.want.json
