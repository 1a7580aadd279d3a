// release: 21..
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// javac: --enable-preview --release $RELEASE
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;

// Calls into the C library: scalars, structs, varargs, errno, and the ways to look a function up.
public class Downcalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofAuto();

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type, options);
    }

    static MemorySegment text(String s) {
        byte[] bytes = s.getBytes(StandardCharsets.UTF_8);
        return ARENA.allocate(bytes.length + 1).copyFrom(MemorySegment.ofArray(bytes));
    }

    static void scalars() throws Throwable {
        MethodHandle abs = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
        long sum = 0;
        for (int i = 0; i < 50_000; i++) sum += (int) abs.invokeExact(-i);
        System.out.println(sum + " " + function("atoi", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(text("-12")));
        System.out.println(function("ldexpf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT)).invoke(-1.5f, -2));
        System.out.println(function("fma", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE)).invoke(2.0, 3.0, 0.25));
        System.out.println(function("htons", FunctionDescriptor.of(JAVA_SHORT, JAVA_SHORT)).invoke((short) 0xff));
    }

    static void structs() throws Throwable {
        StructLayout ints = MemoryLayout.structLayout(JAVA_INT, JAVA_INT), longs = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
        StructLayout complex = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
        MemorySegment result = (MemorySegment) function("div", FunctionDescriptor.of(ints, JAVA_INT, JAVA_INT)).invoke(ARENA, -17, 5);
        System.out.println(Arrays.toString(result.toArray(JAVA_INT)));
        result = (MemorySegment) function("ldiv", FunctionDescriptor.of(longs, JAVA_LONG, JAVA_LONG)).invoke(ARENA, 1L << 50, 1000L);
        System.out.println(Arrays.toString(result.toArray(JAVA_LONG)));
        result = (MemorySegment) function("conj", FunctionDescriptor.of(complex, complex)).invoke(ARENA, MemorySegment.ofArray(new double[] {3, 4}));
        System.out.println(Arrays.toString(result.toArray(JAVA_DOUBLE)));
    }

    // Forty arguments, so that both sorts overflow their registers.
    static void varargs() throws Throwable {
        MemorySegment line = ARENA.allocate(400);
        List<MemoryLayout> layouts = new ArrayList<>(List.of(ADDRESS, JAVA_LONG, ADDRESS));
        List<Object> values = new ArrayList<>(List.of(line, 400L, text("%d %g ".repeat(20))));
        for (int i = 0; i < 20; i++) {
            layouts.addAll(List.of(JAVA_INT, JAVA_DOUBLE));
            values.addAll(List.of(-i, i / 4.0));
        }
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, layouts.toArray(MemoryLayout[]::new));
        int length = (int) function("snprintf", type, Linker.Option.firstVariadicArg(3)).invokeWithArguments(values);
        System.out.println(new String(line.asSlice(0, length).toArray(JAVA_BYTE), StandardCharsets.UTF_8));
    }

    static void errno() throws Throwable {
        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        Linker.Option capture = Linker.Option.captureCallState("errno");
        System.out.println(function("rmdir", FunctionDescriptor.of(JAVA_INT, ADDRESS), capture).invoke(state, text("absent")) + " " + state.get(JAVA_INT, 0));
        System.out.println(function("log", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE), capture).invoke(state, -0.0) + " " + state.get(JAVA_INT, 0));
    }

    static void lookups() throws Throwable {
        MethodHandle cbrt;
        try (Arena arena = Arena.ofConfined()) {
            SymbolLookup math = SymbolLookup.libraryLookup("libm.so.6", arena);
            cbrt = LINKER.downcallHandle(math.find("cbrt").orElseThrow(), FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE));
            System.out.println(cbrt.invoke(8.0) + " " + math.find("absent") + " " + LINKER.defaultLookup().find("absent"));
        }
        try {
            cbrt.invoke(8.0);
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
        for (Runnable open : List.<Runnable>of(() -> SymbolLookup.libraryLookup("libabsent.so", ARENA), () -> SymbolLookup.libraryLookup(Path.of("."), ARENA))) {
            try {
                open.run();
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }

    // The reader stays in C until main has collected.
    static void blocked() throws Throwable {
        MemorySegment pipe = ARENA.allocate(8, 4), got = ARENA.allocate(1);
        function("pipe", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(pipe);
        FunctionDescriptor transfer = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);
        MethodHandle read = function("read", transfer);
        Thread reader = new Thread(() -> {
            try {
                System.out.println("read " + read.invoke(pipe.get(JAVA_INT, 0), got, 1L) + ": " + got.get(JAVA_BYTE, 0));
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        reader.start();
        Thread.sleep(200);
        System.gc();
        function("write", transfer).invoke(pipe.get(JAVA_INT, 4), text("A"), 1L);
        reader.join();
    }

    public static void main(String[] args) throws Throwable {
        scalars();
        structs();
        varargs();
        errno();
        lookups();
        blocked();
    }
}
