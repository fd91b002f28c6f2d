import java.io.BufferedReader;
import java.io.InputStreamReader;

/**
 * Prints the JDK's feature version, then Java's text for each line of input:
 * "64" or "32", a space, and a float's bits as a signed decimal.
 */
public class NumberText {
  public static void main(String[] args) {
    StringBuilder out = new StringBuilder().append(Runtime.version().feature()).append('\n');
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
      long bits = Long.parseLong(line.substring(3));
      out.append(line.startsWith("64")
          ? Double.toString(Double.longBitsToDouble(bits))
          : Float.toString(Float.intBitsToFloat((int) bits))).append('\n');
    });
    System.out.print(out);
  }
}
