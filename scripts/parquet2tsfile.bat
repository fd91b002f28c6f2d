@echo off
rem Stands in for Apache's parquet2tsfile.bat.
"%~dp0csv2tsfile.bat" --format parquet %*
