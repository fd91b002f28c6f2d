// Prints the first table of a TsFile as CSV with Apache's Java reader: a benchmark peer.
//
//   TsFileToCsv INPUT OUTPUT
//
// It uses the reader's column blocks, its fastest interface, and one buffer. The output is that of
// `rowmill convert --to csv`, though Java before 19 prints a few floats with a digit too many.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.*;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.read.TsFileSequenceReader;
import org.apache.tsfile.read.common.block.TsBlock;
import org.apache.tsfile.read.controller.*;
import org.apache.tsfile.read.query.executor.TableQueryExecutor;
import org.apache.tsfile.read.reader.block.TsBlockReader;
import org.apache.tsfile.utils.DateUtils;

public class TsFileToCsv {
  public static void main(String[] args) throws Exception {
    try (TsFileSequenceReader file = new TsFileSequenceReader(args[0]); OutputStream out = new FileOutputStream(args[1])) {
      file.setEnableCacheTableSchemaMap();
      Map.Entry<String, TableSchema> table = new TreeMap<>(file.getTableSchemaMap()).firstEntry();
      List<String> names = table.getValue().getColumnSchemas().stream().map(c -> c.getMeasurementName()).toList();
      TSDataType[] types = table.getValue().getColumnSchemas().stream().map(c -> c.getType()).toArray(TSDataType[]::new);
      TsBlockReader blocks = new TableQueryExecutor(new MetadataQuerierByFileImpl(file), new CachedChunkLoaderImpl(file), TableQueryExecutor.TableQueryOrdering.DEVICE)
          .query(table.getKey(), names, null, null, null);
      StringBuilder csv = new StringBuilder("time," + String.join(",", names) + "\n");
      while (blocks.hasNext()) {
        TsBlock block = blocks.next();
        for (int row = 0; row < block.getPositionCount(); row++) {
          csv.append(block.getTimeByIndex(row));
          for (int i = 0; i < types.length; i++) appendCell(csv.append(','), types[i], block.getColumn(i), row);
          csv.append('\n');
        }
        if (csv.length() > 1 << 16) flush(csv, out);
      }
      flush(csv, out);
    }
  }

  static void flush(StringBuilder csv, OutputStream out) throws IOException {
    out.write(csv.toString().getBytes(StandardCharsets.UTF_8));
    csv.setLength(0);
  }

  static void appendCell(StringBuilder csv, TSDataType type, Column column, int row) {
    if (column.isNull(row)) return;
    switch (type) {
      case BOOLEAN -> csv.append(column.getBoolean(row));
      case INT32 -> csv.append(column.getInt(row));
      case INT64, TIMESTAMP -> csv.append(column.getLong(row));
      case FLOAT -> csv.append(column.getFloat(row));
      case DOUBLE -> csv.append(column.getDouble(row));
      case DATE -> csv.append(DateUtils.parseIntToLocalDate(column.getInt(row)));
      case BLOB -> HexFormat.of().formatHex(csv.append("0x"), column.getBinary(row).getValues());
      default -> {
        String text = column.getBinary(row).getStringValue(StandardCharsets.UTF_8);
        boolean plain = text.indexOf(',') < 0 && text.indexOf('"') < 0 && text.indexOf('\n') < 0 && text.indexOf('\r') < 0;
        csv.append(plain ? text : '"' + text.replace("\"", "\"\"") + '"');
      }
    }
  }
}
