@echo off
rem Stands in for Apache's csv2tsfile.bat. It runs this checkout's build of rowmill,
rem or else the one on PATH, or else builds one.
setlocal
set "rowmill=%~dp0..\dist\bin\rowmill.exe"
if exist "%rowmill%" goto run
for %%F in (rowmill.exe) do if not "%%~$PATH:F"=="" set "rowmill=%%~$PATH:F"
if exist "%rowmill%" goto run
go build -C "%~dp0.." -trimpath -o dist/bin/ ./core/cmd/rowmill
if not errorlevel 1 goto run
echo csv2tsfile: rowmill is not on PATH and could not be built; it needs Go 1>&2
exit /b 1

:run
"%rowmill%" csv2tsfile %*
exit /b %errorlevel%
