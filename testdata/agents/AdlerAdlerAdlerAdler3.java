/** Stands in for java.util.zip.Adler32, whose name is as long. */
public class AdlerAdlerAdlerAdler3 {
    public void update(int b) { System.out.println(update(1, b)); }

    private static int update(int adler, int b) { return -wrapped_update(adler, b); }

    private static native int wrapped_update(int adler, int b);
}
