// Converts CSV to TsFile with Apache's Java library: a benchmark peer that stands in for Apache's
// csv2tsfile, which is not published as a Maven artifact.
//
//   Csv2TsFile SCHEMA INPUT OUTPUT
//
// SCHEMA is a csv2tsfile schema file. Like that tool it holds the input in memory, sorts it and
// writes tablets on one thread. It uses the library's default encodings and LZ4. Times are integers
// or ISO 8601, in UTC unless they have an offset, and cells cannot be quoted.

import java.io.File;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import org.apache.tsfile.enums.*;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.record.Tablet;

public class Csv2TsFile {
  record Row(long time, String[] cells) {}

  /** A column takes the cell at position, or else is the constant. */
  record Column(String name, TSDataType type, int position, String constant) {
    String text(String[] cells) {
      return position < 0 ? constant : cells[position];
    }
  }

  static final Map<String, String> settings = new HashMap<>(Map.of("time_precision", "ms", "has_header", "true", "separator", ","));

  public static void main(String[] args) throws Exception {
    List<String[]> tagLines = new ArrayList<>(), sourceLines = new ArrayList<>(), section = null;
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      line = line.trim();
      if (line.isEmpty() || line.startsWith("//")) continue;
      if (line.contains("=")) settings.put(line.split("=", 2)[0], line.split("=", 2)[1]);
      else if (line.matches("(id|tag)_columns")) section = tagLines;
      else if (line.matches("(csv|source)_columns")) section = sourceLines;
      else section.add(line.replaceAll("[,;]$", "").split(" "));
    }
    List<String> names = sourceLines.stream().map(words -> words[0]).toList();
    int timeAt = names.indexOf(settings.get("time_column"));
    List<Column> tags = tagLines.stream().map(w -> new Column(w[0], TSDataType.STRING, names.indexOf(w[0]), w[w.length - 1])).toList();
    List<Column> columns = new ArrayList<>(tags);
    for (int i = 0; i < names.size(); i++) {
      String[] words = sourceLines.get(i);
      if (i == timeAt || words[words.length - 1].equals("SKIP") || tags.stream().anyMatch(tag -> tag.name.equals(words[0]))) continue;
      columns.add(new Column(words[0], TSDataType.valueOf(words.length > 1 ? words[1].toUpperCase(Locale.ROOT) : "STRING"), i, null));
    }
    write(new File(args[2]), columns, tags.size(), read(Path.of(args[1]), timeAt, tags));
  }

  static Collection<List<Row>> read(Path input, int timeAt, List<Column> tags) throws Exception {
    String separator = settings.get("separator").replace("tab", "\t");
    long perSecond = Map.of("s", 1L, "ms", 1_000L, "us", 1_000_000L, "ns", 1_000_000_000L).get(settings.get("time_precision"));
    Map<List<String>, List<Row>> devices = new HashMap<>();
    try (var lines = Files.newBufferedReader(input)) {
      if (settings.get("has_header").equals("true")) lines.readLine();
      for (String line; (line = lines.readLine()) != null; ) {
        String[] cells = line.split(separator, -1);
        List<String> device = new ArrayList<>(tags.size());
        for (Column tag : tags) device.add(tag.text(cells));
        devices.computeIfAbsent(device, key -> new ArrayList<>()).add(new Row(time(cells[timeAt], perSecond), cells));
      }
    }
    for (List<Row> rows : devices.values()) rows.sort(Comparator.comparingLong(Row::time));
    return devices.values();
  }

  static long time(String text, long perSecond) {
    if (text.indexOf(':') < 0) return Long.parseLong(text);
    text = text.replace(' ', 'T');
    boolean offset = text.endsWith("Z") || text.indexOf('+') > 0 || text.lastIndexOf('-') > 10;
    Instant instant = offset ? OffsetDateTime.parse(text).toInstant() : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
    return instant.getEpochSecond() * perSecond + instant.getNano() / (1_000_000_000 / perSecond);
  }

  static void write(File output, List<Column> columns, int tags, Collection<List<Row>> devices) throws Exception {
    List<String> names = columns.stream().map(column -> column.name.toLowerCase(Locale.ROOT)).toList();
    List<TSDataType> types = columns.stream().map(Column::type).toList();
    List<ColumnCategory> categories = new ArrayList<>(Collections.nCopies(tags, ColumnCategory.TAG));
    categories.addAll(Collections.nCopies(columns.size() - tags, ColumnCategory.FIELD));
    String table = settings.get("table_name").toLowerCase(Locale.ROOT), nullText = settings.get("null_format");
    output.delete();
    try (TsFileWriter file = new TsFileWriter(output)) {
      file.registerTableSchema(new TableSchema(table, names, types, categories));
      Tablet tablet = new Tablet(table, names, types, categories, 4096);
      for (List<Row> rows : devices) {
        for (Row row : rows) {
          int at = tablet.getRowSize();
          tablet.addTimestamp(at, row.time);
          for (int i = 0; i < columns.size(); i++) {
            String text = columns.get(i).text(row.cells);
            if (!text.isEmpty() && !text.equals(nullText)) add(tablet, at, i, types.get(i), text);
          }
          if (at + 1 == tablet.getMaxRowNumber()) {
            file.writeTable(tablet);
            tablet.reset();
          }
        }
      }
      if (tablet.getRowSize() > 0) file.writeTable(tablet);
    }
  }

  static void add(Tablet tablet, int row, int column, TSDataType type, String text) {
    switch (type) {
      case BOOLEAN -> tablet.addValue(row, column, Boolean.parseBoolean(text));
      case INT32 -> tablet.addValue(row, column, Integer.parseInt(text));
      case INT64, TIMESTAMP -> tablet.addValue(row, column, Long.parseLong(text));
      case FLOAT -> tablet.addValue(row, column, Float.parseFloat(text));
      case DOUBLE -> tablet.addValue(row, column, Double.parseDouble(text));
      case DATE -> tablet.addValue(row, column, LocalDate.parse(text));
      default -> tablet.addValue(row, column, text);
    }
  }
}
