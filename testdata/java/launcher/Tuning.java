// flags: -XX:MaxJavaStackTraceDepth=1500 -XX:AutoBoxCacheMax=1k -XX:-RestrictContended -Djava.vm.name=other -Djava.vm.specification.version=0
public class Tuning {
    static int recorded(int depth) {
        return depth == 0 ? new Throwable().getStackTrace().length : recorded(depth - 1);
    }

    public static void main(String[] args) {
        System.out.println(recorded(1200) + " " + recorded(2000));
        System.out.println((Integer.valueOf(1024) == Integer.valueOf(1024)) + " " + (Integer.valueOf(1025) == Integer.valueOf(1025)));
        System.out.println(System.getProperty("java.vm.name").equals("other") + " " + System.getProperty("java.vm.specification.version"));
    }
}
