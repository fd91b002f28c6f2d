@echo off
rem Stands in for Apache's arrow2tsfile.bat.
"%~dp0csv2tsfile.bat" --format arrow %*
