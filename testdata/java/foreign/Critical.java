// release: 25..
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

// A critical call may be given arrays, as arguments and to hold errno.
public class Critical {
    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type, options);
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle copy = function("memcpy", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), Linker.Option.critical(true));
        int[] to = new int[4];
        copy.invokeExact(MemorySegment.ofArray(to).asSlice(8), MemorySegment.ofArray(new int[] {1, 2, 3}).asSlice(4), 8L);
        copy.invokeExact(MemorySegment.ofArray(to), Arena.global().allocateFrom(JAVA_INT, 9), 4L);
        System.out.println(Arrays.toString(to));

        int[] errno = new int[2];
        MethodHandle close = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
        System.out.println(close.invoke(MemorySegment.ofArray(errno).asSlice(4), -1) + " " + Arrays.toString(errno));
        System.out.println(function("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), Linker.Option.critical(false)).invoke(-7L));
    }
}
