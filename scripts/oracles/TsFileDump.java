// Prints the rows of TsFiles as JSON Lines, as Apache's Java reader returns them.
//
//   TsFileDump [OPTION...] FILE [[OPTION...] FILE]...
//
// Options apply to the next file only, and become part of Apache's query:
//   --table NAME        one table, instead of each in name order
//   --since T, --until T   inclusive times
//   --where TAG=VALUE   may be repeated; for the tree model, device=PATH
//   --column NAME       this field only; may be repeated
//
// An empty line ends each file's rows. A row has "time", then its tags or "device", then its
// fields, without nulls. Integers are exact, DATE is "2021-03-04", BLOB is "0x00ff", and floats
// that JSON lacks are "NaN", "Infinity" and "-Infinity".
//
// Apache's table query has a fault: a field that is all null in the first chunk that it reads of a
// device comes back null in the later chunks too. Our writer joins chunks so that none is like that.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.tsfile.enums.*;
import org.apache.tsfile.file.metadata.*;
import org.apache.tsfile.read.*;
import org.apache.tsfile.read.common.*;
import org.apache.tsfile.read.expression.QueryExpression;
import org.apache.tsfile.read.expression.impl.GlobalTimeExpression;
import org.apache.tsfile.read.filter.basic.Filter;
import org.apache.tsfile.read.filter.factory.*;
import org.apache.tsfile.read.query.dataset.*;
import org.apache.tsfile.read.v4.*;
import org.apache.tsfile.utils.DateUtils;

public class TsFileDump {
  static final PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8)));

  String table;
  long since = Long.MIN_VALUE, until = Long.MAX_VALUE;
  final Map<String, String> where = new HashMap<>();
  final Set<String> columns = new HashSet<>();

  public static void main(String[] args) throws Exception {
    TsFileDump query = new TsFileDump();
    for (int i = 0; i < args.length; i++) {
      switch (args[i]) {
        case "--table" -> query.table = args[++i];
        case "--since" -> query.since = Long.parseLong(args[++i]);
        case "--until" -> query.until = Long.parseLong(args[++i]);
        case "--where" -> query.where.put(args[++i].split("=", 2)[0], args[i].split("=", 2)[1]);
        case "--column" -> query.columns.add(args[++i]);
        default -> {
          query.dump(args[i]);
          out.print('\n');
          query = new TsFileDump();
        }
      }
    }
    out.flush();
  }

  void dump(String path) throws Exception {
    try (TsFileSequenceReader file = new TsFileSequenceReader(path)) {
      Map<String, TableSchema> tables = new TreeMap<>(Objects.requireNonNullElse(file.getTableSchemaMap(), Map.of()));
      if (tables.isEmpty()) dumpTree(file);
      for (var entry : tables.entrySet()) {
        if (table == null || table.equals(entry.getKey())) dumpTable(path, entry.getKey(), entry.getValue());
      }
    }
  }

  boolean wanted(String field) {
    return columns.isEmpty() || columns.contains(field);
  }

  void dumpTable(String path, String name, TableSchema schema) throws Exception {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < schema.getColumnSchemas().size(); i++) {
      String column = schema.getColumnSchemas().get(i).getMeasurementName();
      ColumnCategory category = schema.getColumnTypes().get(i);
      if (category == ColumnCategory.TAG || category == ColumnCategory.FIELD && wanted(column)) names.add(column);
    }
    TagFilterBuilder tags = new TagFilterBuilder(schema);
    Filter filter = where.entrySet().stream().map(e -> tags.eq(e.getKey(), e.getValue())).reduce(tags::and).orElse(null);
    try (ITsFileReader reader = new TsFileReaderBuilder().file(new File(path)).build();
        ResultSet rows = reader.query(name, names, since, until, filter)) {
      while (rows.next()) {
        out.print("{\"time\":" + rows.getLong(1));
        for (int i = 2; i < names.size() + 2; i++) {
          if (rows.isNull(i)) continue;
          out.print(member(names.get(i - 2), switch (rows.getMetadata().getColumnType(i)) {
            case BOOLEAN -> rows.getBoolean(i);
            case INT32 -> rows.getInt(i);
            case INT64, TIMESTAMP -> rows.getLong(i);
            case FLOAT -> rows.getFloat(i);
            case DOUBLE -> rows.getDouble(i);
            case DATE -> rows.getDate(i);
            case BLOB -> rows.getBinary(i);
            default -> rows.getString(i);
          }));
        }
        out.print("}\n");
      }
    }
  }

  void dumpTree(TsFileSequenceReader file) throws Exception {
    TsFileReader reader = new TsFileReader(file);
    for (IDeviceID device : file.getAllDevices()) {
      if (!where.getOrDefault("device", device.toString()).equals(device.toString())) continue;
      Map<String, TimeseriesMetadata> series = file.readDeviceMetadata(device);
      List<Path> paths = new ArrayList<>();
      for (String name : new TreeSet<>(series.keySet())) {
        if (!name.isEmpty() && wanted(name)) paths.add(new Path(device, name, false));
      }
      if (paths.isEmpty()) continue;
      boolean whole = since == Long.MIN_VALUE && until == Long.MAX_VALUE;
      QueryDataSet rows = reader.query(QueryExpression.create(new ArrayList<>(paths), whole ? null : new GlobalTimeExpression(TimeFilterApi.between(since, until))));
      while (rows.hasNext()) {
        RowRecord row = rows.next();
        out.print("{\"time\":" + row.getTimestamp());
        out.print(member("device", device.toString()));
        for (int i = 0; i < row.getFields().size(); i++) {
          Field field = row.getFields().get(i);
          if (field == null || field.getDataType() == null) continue;
          String name = rows.getPaths().get(i).getMeasurement();
          out.print(member(name, switch (series.get(name).getTsDataType()) {
            case BOOLEAN -> field.getBoolV();
            case INT32 -> field.getIntV();
            case INT64, TIMESTAMP -> field.getLongV();
            case FLOAT -> field.getFloatV();
            case DOUBLE -> field.getDoubleV();
            case DATE -> DateUtils.parseIntToLocalDate(field.getIntV());
            case BLOB -> field.getBinaryV().getValues();
            default -> field.getBinaryV().getStringValue(StandardCharsets.UTF_8);
          }));
        }
        out.print("}\n");
      }
    }
  }

  static String member(String name, Object value) {
    if (value instanceof byte[] bytes) value = "0x" + HexFormat.of().formatHex(bytes);
    boolean bare = value instanceof Boolean || value instanceof Number number && Double.isFinite(number.doubleValue());
    return "," + quote(name) + ":" + (bare ? value : quote(value.toString()));
  }

  static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c < ' ') json.append(String.format("\\u%04x", (int) c));
      else json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
    }
    return json.append('"').toString();
  }
}
