// release: 21..
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

/** Virtual threads wait for sockets in the library's poller rather than in the call itself. */
public class VirtualSockets {
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 100, loopback); ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> answers = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                answers.add(threads.submit(() -> {
                    try (Socket s = new Socket(loopback, server.getLocalPort())) { return s.getInputStream().read(); }
                }));
            }
            for (int i = 0; i < answers.size(); i++) {
                try (Socket s = server.accept()) { s.getOutputStream().write(i); }
            }
            int sum = 0;
            for (Future<Integer> answer : answers) sum += answer.get();
            Future<Socket> waiting = threads.submit(server::accept);
            Thread.sleep(50);
            server.close();
            try { waiting.get(); } catch (ExecutionException e) { System.out.println(sum + " " + e.getCause().getClass()); }
        }
        try (DatagramSocket s = new DatagramSocket(0, loopback)) {
            System.out.println(s.getOption(ExtendedSocketOptions.IP_DONTFRAGMENT) + " " + s.setOption(ExtendedSocketOptions.IP_DONTFRAGMENT, true).getOption(ExtendedSocketOptions.IP_DONTFRAGMENT));
        }
    }
}
