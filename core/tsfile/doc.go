// Package tsfile reads and writes Apache TsFile, the time-series format of
// Apache IoTDB, in pure Go.
//
// A file holds devices, each a run of rows with rising times and one value, or
// null, for each field. In the table model a device is a table's name and the
// values of its tags. In the tree model it is a path such as root.plant.pump.
// The format records no time unit and no zone.
//
// A [Writer] writes version 4, in either model. It needs no seeking, and keeps
// its memory bounded if it is given scratch files for the index. An [Encoder]
// does the costly part of writing apart from it, on any core. No encoding ever
// changes a value.
//
// A [Reader] reads versions 3 and 4 by random access, a page at a time. With
// [OpenLayers] it reads the files of an IoTDB server, and their deletions, as one.
//
// Values are held by column, in a [Column]. A Writer only borrows its arguments.
package tsfile
