// Writes seeded random tables with Apache's writer.
//
//   TsFileRandom FOLDER SEED COUNT
//
// For each N below COUNT it writes FOLDER/N.tsfile, and FOLDER/N.jsonl with the rows that it gave
// the writer, in the shape that TsFileDump prints. Files take turns to be a table, an aligned tree
// and a tree that is not aligned, and also turns at the six compressions, so that 18 cover every pair.
// Every file has a field for each pair of type and encoding, small pages and two flushes. Half of a
// table's tablets leave some fields out.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.*;
import org.apache.tsfile.common.conf.TSFileDescriptor;
import org.apache.tsfile.enums.*;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.file.metadata.enums.*;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.*;

public class TsFileRandom {
  static final String[] COMPRESSIONS = {"UNCOMPRESSED", "SNAPPY", "GZIP", "LZ4", "ZSTD", "LZMA2"};
  static final String[][] ENCODINGS = {
    {"BOOLEAN", "PLAIN RLE"},
    {"INT32 INT64 DATE TIMESTAMP", "PLAIN RLE TS_2DIFF GORILLA ZIGZAG CHIMP SPRINTZ RLBE"},
    {"FLOAT DOUBLE", "PLAIN RLE TS_2DIFF GORILLA CHIMP SPRINTZ RLBE"},
    {"TEXT STRING", "PLAIN DICTIONARY"},
    {"BLOB", "PLAIN"},
  };
  static final String[] TAG_NAMES = {"site", "unit"};
  static final String[][] TAGS = {{"North", "d1"}, {"North", null}, {null, "d1"}, {"", "温度😀"}, {null, null}};
  static final String[] PATHS = {"root.d1", "root.plant.d2", "root.plant.line.温度.d3"};
  static final String[] TEXTS = {"", "ok", "a,b", "say \"x\"", "line\nbreak", "Größe 温度 😀"};
  static final long[] INTEGERS = {Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE, -1, 0};
  static final double[] FLOATS = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 3e38, 0x1p30, -0x1p60};

  static Random random;

  public static void main(String[] args) throws Exception {
    random = new Random(Long.parseLong(args[1]));
    for (int n = 0; n < Integer.parseInt(args[2]); n++) {
      TSFileDescriptor.getInstance().getConfig().setMaxNumberOfPointsInPage(20 + random.nextInt(300));
      try (TsFileWriter file = new TsFileWriter(new File(args[0], n + ".tsfile"));
          PrintWriter rows = new PrintWriter(new File(args[0], n + ".jsonl"), StandardCharsets.UTF_8)) {
        write(file, rows, n % 3 == 0, n % 3 == 1, CompressionType.valueOf(COMPRESSIONS[(n + n / 6 * 2) % 6]));
      }
    }
  }

  static void write(TsFileWriter file, PrintWriter rows, boolean table, boolean aligned, CompressionType compression) throws Exception {
    List<IMeasurementSchema> schema = new ArrayList<>();
    if (table) for (String tag : TAG_NAMES) schema.add(new MeasurementSchema(tag, TSDataType.STRING));
    int tags = schema.size();
    for (String[] family : ENCODINGS) {
      for (String type : family[0].split(" ")) {
        for (String encoding : family[1].split(" ")) {
          String name = (type + "_" + encoding).toLowerCase(Locale.ROOT);
          schema.add(new MeasurementSchema(name, TSDataType.valueOf(type), TSEncoding.valueOf(encoding), compression));
        }
      }
    }
    List<ColumnCategory> categories = new ArrayList<>(Collections.nCopies(tags, ColumnCategory.TAG));
    categories.addAll(Collections.nCopies(schema.size() - tags, ColumnCategory.FIELD));
    if (table) file.registerTableSchema(new TableSchema("random", schema, categories));
    else for (String path : PATHS) {
      if (aligned) file.registerAlignedTimeseries(path, schema);
      else for (IMeasurementSchema column : schema) file.registerTimeseries(path, column);
    }

    long time = new long[] {-500, 1767225600000L, 1767225600000000000L}[random.nextInt(3)];
    for (int flush = 0; flush < 2; flush++) {
      for (int device = 0; device < (table ? TAGS : PATHS).length; device++) {
        int count = 1 + random.nextInt(random.nextInt(3) == 0 ? 400 : 30);
        List<IMeasurementSchema> columns = new ArrayList<>(schema);
        if (table && random.nextBoolean()) columns.subList(tags, tags + 1 + random.nextInt(20)).clear();
        Tablet tablet = new Tablet(table ? "random" : PATHS[device], columns, count);
        if (table) tablet.setColumnCategories(categories.subList(0, columns.size()));
        int[] present = random.ints(columns.size(), 0, 8).map(i -> new int[] {0, 1, 50, 90, 100, 100, 100, 100}[i]).toArray();
        int[] moods = random.ints(columns.size(), 0, 4).toArray();
        for (int row = 0; row < count; row++) {
          tablet.addTimestamp(row, time += 1 + random.nextInt(1000));
          StringBuilder json = new StringBuilder("{\"time\":" + time + (table ? "" : TsFileDump.member("device", PATHS[device])));
          for (int i = 0; i < columns.size(); i++) {
            // The last field always has a value, since tree queries leave out empty rows.
            boolean has = i == columns.size() - 1 && !table || random.nextInt(100) < present[i];
            Object value = i < tags ? TAGS[device][i] : has ? value(columns.get(i), moods[i]) : null;
            String name = columns.get(i).getMeasurementName();
            if (value != null) json.append(TsFileDump.member(name, value));
            if (value instanceof String text) value = text.getBytes(StandardCharsets.UTF_8);
            tablet.addValue(name, row, value instanceof byte[] bytes ? new Binary(bytes) : value);
          }
          rows.print(json + "}\n");
        }
        if (table) file.writeTable(tablet);
        else file.writeTree(tablet);
      }
      file.flush();
    }
  }

  // The moods are: nearly constant, small, anything, and small with extremes.
  static Object value(IMeasurementSchema column, int mood) {
    TSEncoding encoding = column.getEncodingType();
    if (encoding == TSEncoding.SPRINTZ) mood %= 2; // Apache's encoder overflows on large steps
    boolean extreme = mood == 3 && random.nextInt(5) == 0;
    boolean twoDecimals = encoding == TSEncoding.RLE || encoding == TSEncoding.TS_2DIFF;
    long small = mood == 0 ? 7 + random.nextInt(30) / 29 : random.nextInt(2000) - (encoding == TSEncoding.SPRINTZ ? -1 : 1000);
    long integer = extreme ? INTEGERS[random.nextInt(INTEGERS.length)] : mood == 2 ? random.nextLong() >> random.nextInt(64) : small;
    double real = extreme ? FLOATS[random.nextInt(FLOATS.length)] : mood == 2 && !twoDecimals ? Double.longBitsToDouble(random.nextLong()) : small / 100.0;
    return switch (column.getType()) {
      case BOOLEAN -> (Object) (integer % 2 == 0);
      case INT32 -> (Object) (int) integer;
      case INT64, TIMESTAMP -> (Object) integer;
      case FLOAT -> (Object) (float) real;
      case DOUBLE -> (Object) real;
      case DATE -> LocalDate.ofEpochDay(integer % 300_000);
      case BLOB -> java.math.BigInteger.valueOf(integer).toByteArray();
      default -> TEXTS[Math.floorMod(integer, TEXTS.length)] + (mood == 2 ? integer : "");
    };
  }
}
