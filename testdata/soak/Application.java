import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.*;
import java.util.function.UnaryOperator;
import java.util.stream.*;
import java.util.zip.GZIPOutputStream;

/** Uses what applications do: a cache, threads, a proxy, reflection, handles, lambdas and native memory. */
public class Application implements UnaryOperator<byte[]>, Closeable {
    public interface Catalogue { String describe(int item); }

    public static class Shelf implements Catalogue {
        public String describe(int item) { return "item " + item; }
    }

    static final Map<Integer, String> pages = new ConcurrentHashMap<>();
    static final ThreadLocal<ByteBuffer> buffers = ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(16 << 10));

    final ExecutorService packers = Executors.newFixedThreadPool(2);
    final MethodHandle describe;

    public Application() throws ReflectiveOperationException {
        Shelf shelf = new Shelf();
        Object proxy = Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Catalogue.class},
                (self, method, arguments) -> method.invoke(shelf, arguments));
        describe = MethodHandles.lookup().findVirtual(Catalogue.class, "describe", MethodType.methodType(String.class, int.class)).bindTo(proxy);
    }

    @Override
    public byte[] apply(byte[] query) {
        String page = pages.computeIfAbsent(Integer.valueOf(new String(query, StandardCharsets.UTF_8)), this::render);
        try {
            return packers.submit(() -> pack(page)).get(2, TimeUnit.MINUTES);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    String render(int item) {
        return IntStream.rangeClosed(0, item % 100).mapToObj(row -> "<li>" + name(item) + "</li>\n").collect(Collectors.joining());
    }

    String name(int item) {
        try {
            return (String) describe.invokeExact(item);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    static byte[] pack(String page) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            byte[] bytes = page.getBytes(StandardCharsets.UTF_8);
            ByteBuffer buffer = buffers.get().duplicate();
            buffer.duplicate().put(bytes);
            buffer.get(bytes);
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    @Override
    public void close() { packers.shutdown(); }
}
