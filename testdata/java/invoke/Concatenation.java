// release: 11..
import java.util.*;

/** String concatenation: every type of operand, the order of evaluation, and what a trace shows. */
public class Concatenation {
    static class Loud {
        final String text;
        Loud(String text) { this.text = text; }
        @Override public String toString() {
            StringBuilder frames = new StringBuilder().append(text).append(':');
            for (StackTraceElement f : new Throwable().getStackTrace()) frames.append(' ').append(f.getMethodName());
            System.out.println(frames);
            return text;
        }
    }

    static void show(String s) { System.out.println(s.length() + " " + s.hashCode() + " " + s.equals(new String(s.toCharArray())) + " " + s); }

    public static void main(String[] args) {
        byte b = -128; short h = -32768; int i = Integer.MIN_VALUE; long l = Long.MIN_VALUE;
        float f = 1e10f; double d = -0.0; boolean z = true; char c = 'c', accent = '\u00e9', wide = '\u20ac', zero = 0;
        String s = "s", empty = "", none = null, greek = "\u03b1\u03b2";
        Integer box = 7, noBox = null;
        Object nothing = null;
        show("" + b + h + i + l + f + d + z + c + s + box + noBox + none + nothing);
        show(accent + "\u00ff" + zero + "\0");
        show(wide + s + i);
        show(s + greek + accent + l + z);
        show("\ud83d" + empty + "\ude00");
        show("\u0001" + s + "\u0002" + i + "\u0001\u0002");
        show(Float.NaN + s + 1 / d + f / 3 + (d + 0.1));
        show("" + l + l + l + l + l + l + l + l + l + l + l + l + wide + l + s + s + s + s + s + s);
        show(none + none);
        show(nothing + "!");
        show("!" + nothing);
        show("" + c);
        show("" + d);
        System.out.println((s + empty == s) + " " + ("" + s == s) + " " + (empty + empty == "") + " " + ("" + z == "true") + " " + (empty + z == "true"));

        Loud first = new Loud("first"), second = new Loud("second"), silent = new Loud(null);
        show("" + first);
        show(first + "!");
        show("!" + first);
        show("(" + first + ")");
        show(s + first);
        show(first + s);
        show(first + "" + second);
        show(first + "-" + i + second + silent);
        show("" + silent);

        String grown = "";
        for (int n = 0; n < 2000; n++) grown += n % 700 == 699 ? greek : n;
        System.out.println(grown.length() + " " + grown.hashCode());
    }
}
