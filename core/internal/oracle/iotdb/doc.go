// Package iotdb has only tests. They run the command against a real Apache IoTDB,
// which scripts/oracles/iotdb starts once for all of them, on the loopback address.
//
// They are skipped with -short, and when Java or Maven is missing unless CI is set.
// They are not built for the race detector or for wasm.
package iotdb
