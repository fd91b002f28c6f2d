// Starts Apache IoTDB on free ports of the loopback address, and stops it when standard input ends.
//
//   Shell FOLDER
//
// Each line of input is "tree" or "table", a space, and a statement in that dialect. Each answer is a line of JSON:
// {"error": ...}, or {"columns": [...], "types": [...], "rows": [[...]]} with every value as text or null. Times are
// integers, DATE is "2021-03-04" and BLOB is "0x00ff". The line {} comes first, once the server is up.
//
// The TsFiles are under FOLDER/data. Compaction is off, so that overlapping files and their deletions stay.

import com.google.gson.Gson;
import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.iotdb.isession.SessionDataSet;
import org.apache.iotdb.session.Session;
import org.apache.tsfile.read.common.Field;
import org.apache.tsfile.read.common.RowRecord;

public class Shell {
  static final String HOST = "127.0.0.1";
  static final List<Process> nodes = new Vector<>();
  static Path home;

  public static void main(String[] args) throws Exception {
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(new PrintStream(OutputStream.nullOutputStream())); // where the client logs
    Runtime.getRuntime().addShutdownHook(new Thread(() -> nodes.forEach(node -> node.destroyForcibly().onExit().join())));
    home = Paths.get(args[0]).toAbsolutePath();
    Map<String, Integer> ports = configure();
    start("confignode.service.ConfigNode", "CONFIGNODE", "-Xmx1g", ports.get("cn_internal_port"));
    start("db.service.DataNode", "IOTDB", "-Xmx4g", ports.get("dn_rpc_port"));
    Map<String, Session> sessions = new HashMap<>();
    for (String dialect : List.of("tree", "table")) {
      sessions.put(dialect, new Session.Builder().host(HOST).port(ports.get("dn_rpc_port")).sqlDialect(dialect).enableAutoFetch(false).build());
      sessions.get(dialect).open();
    }
    out.println("{}");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split(" ", 2);
      out.println(new Gson().toJson(answer(sessions.get(words[0]), words[1])));
    }
    System.exit(0);
  }

  static Map<String, Integer> configure() throws IOException {
    Map<String, Integer> ports = new HashMap<>();
    List<ServerSocket> held = new ArrayList<>();
    for (String name : "cn_internal cn_consensus dn_rpc dn_internal dn_mpp_data_exchange dn_schema_region_consensus dn_data_region_consensus".split(" ")) {
      held.add(new ServerSocket(0, 1, InetAddress.getByName(HOST)));
      ports.put(name + "_port", held.get(held.size() - 1).getLocalPort());
    }
    for (ServerSocket socket : held) socket.close();
    List<String> settings = new ArrayList<>();
    ports.forEach((name, port) -> settings.add(name + "=" + port));
    for (String name : List.of("cn_internal", "dn_rpc", "dn_internal")) settings.add(name + "_address=" + HOST);
    for (String node : List.of("cn", "dn")) settings.add(node + "_seed_config_node=" + HOST + ":" + ports.get("cn_internal_port"));
    for (String space : List.of("seq", "unseq", "cross")) settings.add("enable_" + space + "_space_compaction=false");
    Path conf = Files.createDirectories(home.resolve("conf"));
    Files.write(conf.resolve("iotdb-system.properties"), settings);
    Files.writeString(conf.resolve("logback.xml"), """
        <configuration>
          <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%d %p %c{1} %m%n</pattern></encoder></appender>
          <root level="warn"><appender-ref ref="out"/></root>
        </configuration>""");
    return ports;
  }

  static void start(String main, String prefix, String heap, int port) throws Exception {
    Path conf = home.resolve("conf"), log = home.resolve(prefix + ".log");
    List<String> command = new ArrayList<>(List.of("java", "-cp", System.getProperty("java.class.path"), heap,
        "-XX:MaxDirectMemorySize=1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true",
        "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-Dlogback.configurationFile=" + conf.resolve("logback.xml"), "-DIOTDB_DATA_HOME=" + home));
    for (String name : List.of(prefix, "TSFILE")) command.addAll(List.of("-D" + name + "_HOME=" + home, "-D" + name + "_CONF=" + conf));
    for (String opened : "java.util.concurrent java.lang java.util java.nio java.io java.net sun.nio.ch".split(" ")) {
      command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
    }
    command.addAll(List.of("org.apache.iotdb." + main, "-s"));
    Process node = new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    nodes.add(node);
    for (int tries = 0; tries < 1500 && node.isAlive(); tries++) {
      try (Socket open = new Socket(HOST, port)) {
        return;
      } catch (ConnectException notYet) {
        Thread.sleep(200);
      }
    }
    throw new IOException(main + " did not start:\n" + Files.readString(log));
  }

  static Map<String, Object> answer(Session session, String statement) {
    try {
      if (!statement.matches("(?i)(select|show|desc).*")) {
        session.executeNonQueryStatement(statement);
        return Map.of();
      }
      try (SessionDataSet result = session.executeQueryStatement(statement)) {
        List<List<String>> rows = new ArrayList<>();
        while (result.hasNext()) {
          RowRecord record = result.next();
          List<String> row = new ArrayList<>();
          if (record.getFields().size() < result.getColumnNames().size()) row.add(Long.toString(record.getTimestamp()));
          for (Field field : record.getFields()) row.add(text(field));
          rows.add(row);
        }
        return Map.of("columns", result.getColumnNames(), "types", result.getColumnTypes(), "rows", rows);
      }
    } catch (Exception refusal) {
      return Map.of("error", refusal.toString());
    }
  }

  static String text(Field field) {
    if (field == null || field.getDataType() == null) return null;
    return switch (field.getDataType()) {
      case BLOB -> "0x" + HexFormat.of().formatHex(field.getBinaryV().getValues());
      case DATE -> field.getDateV().toString();
      default -> field.getStringValue();
    };
  }
}
