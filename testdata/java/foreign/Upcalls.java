// release: 21..
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// javac: --enable-preview --release $RELEASE
// status: 1
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

// C calls Java: on the caller's thread and on one of its own, with structs of every passing class.
public class Upcalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();
    static int comparisons;

    static MethodHandle function(String name, FunctionDescriptor type) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type);
    }

    static MemorySegment stub(String name, FunctionDescriptor type) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Upcalls.class, name, type.toMethodType()), type, ARENA);
    }

    static int compare(MemorySegment a, MemorySegment b) {
        if (++comparisons % 1000 == 0) System.gc();
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static void sort() throws Throwable {
        int[] numbers = new Random(1).ints(500).toArray();
        MemorySegment array = ARENA.allocate(4L * numbers.length, 4).copyFrom(MemorySegment.ofArray(numbers));
        AddressLayout element = ADDRESS.withTargetLayout(JAVA_INT);
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(array, (long) numbers.length, 4L, stub("compare", FunctionDescriptor.of(JAVA_INT, element, element)));
        Arrays.sort(numbers);
        System.out.println("sorted " + Arrays.equals(numbers, array.toArray(JAVA_INT)));
    }

    static MemorySegment last(MemorySegment a, MemorySegment b, MemorySegment c, MemorySegment d, MemorySegment e) {
        return ARENA.allocate(e.byteSize(), 8).copyFrom(e);
    }

    static void struct(MemoryLayout... members) throws Throwable {
        StructLayout layout = MemoryLayout.structLayout(members);
        FunctionDescriptor type = FunctionDescriptor.of(layout, layout, layout, layout, layout, layout);
        MemorySegment zero = ARENA.allocate(layout), value = ARENA.allocate(layout);
        for (int i = 0; i < layout.byteSize(); i++) value.set(JAVA_BYTE, i, (byte) (i + 1));
        MemorySegment result = (MemorySegment) LINKER.downcallHandle(stub("last", type), type).invoke(ARENA, zero, zero, zero, zero, value);
        System.out.println(HexFormat.of().formatHex(result.toArray(JAVA_BYTE)));
    }

    static byte narrow(boolean a, byte b, char c, short d, float e, int f, long g, int h, int i, int j, byte k) {
        System.out.println(List.of(a, b, (int) c, d, e, f, g, h, i, j, k));
        return k;
    }

    static MemorySegment started(MemorySegment argument) {
        System.gc();
        System.out.println("on a thread of C: daemon " + Thread.currentThread().isDaemon() + ", group " + Thread.currentThread().getThreadGroup().getName());
        return MemorySegment.ofAddress(argument.address() + 1);
    }

    static void thread() throws Throwable {
        MemorySegment word = ARENA.allocate(JAVA_LONG);
        function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG))
                .invoke(word, MemorySegment.NULL, stub("started", FunctionDescriptor.of(ADDRESS, ADDRESS)), 41L);
        function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(word.get(JAVA_LONG, 0), word);
        System.out.println("joined " + word.get(JAVA_LONG, 0));
    }

    static void manyStubs() throws Throwable {
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT);
        MethodHandle call = LINKER.downcallHandle(type);
        long sum = 0;
        for (int round = 0; round < 2; round++) {
            try (Arena arena = Arena.ofConfined()) {
                List<MemorySegment> stubs = new ArrayList<>();
                for (int i = 0; i < 2500; i++) stubs.add(LINKER.upcallStub(MethodHandles.constant(int.class, round + i), type, arena));
                System.gc();
                for (MemorySegment stub : stubs) sum += (int) call.invokeExact(stub);
            }
        }
        System.out.println("many stubs " + sum);
    }

    static void fail() { throw new IllegalStateException("an upcall that throws ends the VM"); }

    public static void main(String[] args) throws Throwable {
        sort();
        struct(JAVA_BYTE, JAVA_BYTE, JAVA_BYTE);
        struct(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
        struct(JAVA_LONG, JAVA_LONG);
        struct(JAVA_DOUBLE, JAVA_LONG);
        struct(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE);
        struct(MemoryLayout.sequenceLayout(9, JAVA_INT));
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_BYTE, JAVA_BOOLEAN, JAVA_BYTE, JAVA_CHAR, JAVA_SHORT, JAVA_FLOAT, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_BYTE);
        System.out.println(LINKER.downcallHandle(stub("narrow", type), type).invoke(true, (byte) -2, '\uffff', (short) -4, 5.5f, -6, -7L << 40, 8, 9, -10, (byte) -11));
        thread();
        manyStubs();
        LINKER.downcallHandle(stub("fail", FunctionDescriptor.ofVoid()), FunctionDescriptor.ofVoid()).invoke();
        System.out.println("not reached");
    }
}
