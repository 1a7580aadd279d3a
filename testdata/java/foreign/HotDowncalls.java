// release: 21..
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// javac: --enable-preview --release $RELEASE
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.charset.StandardCharsets;

// Each sort of downcall, often enough for compiled code to make it.
public class HotDowncalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();
    static final StructLayout LONGS = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), COMPLEX = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
    static final MethodHandle
        LDEXPF = function("ldexpf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT)),
        LDIV = function("ldiv", FunctionDescriptor.of(LONGS, JAVA_LONG, JAVA_LONG)),
        CONJ = function("conj", FunctionDescriptor.of(COMPLEX, COMPLEX)),
        LOG = function("log", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE), Linker.Option.captureCallState("errno")),
        SNPRINTF = function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_LONG),
            Linker.Option.firstVariadicArg(3)),
        QSORT = function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type, options);
    }

    static MemorySegment text(String s) {
        return ARENA.allocate(s.length() + 1).copyFrom(MemorySegment.ofArray(s.getBytes(StandardCharsets.UTF_8)));
    }

    static int compare(MemorySegment a, MemorySegment b) {
        return Integer.compare(a.reinterpret(4).get(JAVA_INT, 0), b.reinterpret(4).get(JAVA_INT, 0));
    }

    // A critical call may take a segment on the heap, where the API has the option.
    static void critical() throws Throwable {
        if (Runtime.version().feature() < 22) return;
        Linker.Option critical = (Linker.Option) Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true);
        MethodHandle strlen = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), critical);
        MemorySegment[] texts = {MemorySegment.ofArray("on the heap\0".getBytes()), text("outside the heap")};
        long sum = 0;
        for (int i = 0; i < 5000; i++) sum += (long) strlen.invokeExact(texts[i % 2].asSlice(i % 7));
        System.out.println(sum);
    }

    public static void main(String[] args) throws Throwable {
        MemorySegment pair = ARENA.allocate(16, 8), state = ARENA.allocate(Linker.Option.captureStateLayout());
        MemorySegment line = ARENA.allocate(100), format = text("%d %g %d %d %ld");
        SegmentAllocator reused = SegmentAllocator.prefixAllocator(pair);
        MemorySegment order = LINKER.upcallStub(
            MethodHandles.lookup().findStatic(HotDowncalls.class, "compare", MethodType.methodType(int.class, MemorySegment.class, MemorySegment.class)),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS), ARENA);
        double sum = 0;
        long hash = 0;
        for (int i = 0; i < 5000; i++) {
            sum += (float) LDEXPF.invokeExact((float) i, -2);
            MemorySegment result = (MemorySegment) LDIV.invokeExact(reused, (long) i << 33, 1001L);
            hash = hash * 31 + result.get(JAVA_LONG, 0) - result.get(JAVA_LONG, 8);
            pair.set(JAVA_DOUBLE, 0, i);
            pair.set(JAVA_DOUBLE, 8, 0.5);
            result = (MemorySegment) CONJ.invokeExact(reused, pair);
            sum += result.get(JAVA_DOUBLE, 0) + 3 * result.get(JAVA_DOUBLE, 8);
            double logarithm = (double) LOG.invokeExact(state, i % 2 == 0 ? 0.0 : -1.0);
            hash = hash * 31 + state.get(JAVA_INT, 0) + (Double.isNaN(logarithm) ? 1 : 0);
            int length = (int) SNPRINTF.invokeExact(line, 100L, format, -i, i / 4.0, 2, 3, (long) i << 33);
            hash = hash * 31 + new String(line.asSlice(0, length).toArray(JAVA_BYTE)).hashCode();
            pair.set(JAVA_INT, 0, i);
            pair.set(JAVA_INT, 4, 2500);
            QSORT.invokeExact(pair, 1L + i % 2, 4L, order); // Only two elements need an upcall.
            hash = hash * 31 + pair.get(JAVA_INT, 0);
        }
        System.out.println(sum + " " + hash);
        critical();
    }
}
