// Package tsfile reads and writes Apache TsFile, the time-series format of
// Apache IoTDB, in pure Go.
package tsfile
