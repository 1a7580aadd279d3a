package shop;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;

/** Defines empty classes, as many as the first argument says, whose names begin with the second. */
public class Generated extends ClassLoader {
    public static void main(String[] args) throws Exception {
        Thread.currentThread().setName(args[1]);
        define(Integer.parseInt(args[0]), args[1]);
        System.gc();
        Class.forName(args[1]);
    }

    static void define(int count, String prefix) throws Exception {
        Generated loader = new Generated();
        for (int i = 0; i < count; i++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.write(new byte[] {-54, -2, -70, -66, 0, 0, 0, 52, 0, 5, 7, 0, 3, 7, 0, 4, 1});
            out.writeUTF(prefix.replace('.', '/') + i);
            out.write(1);
            out.writeUTF("java/lang/Object");
            out.write(new byte[] {0, 33, 0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0});
            loader.defineClass(null, bytes.toByteArray(), 0, bytes.size());
        }
    }
}
