package gone;

/** The optional library. It is deleted before the check. */
public class Gone {
    public static class CertainAfterPlugin extends Part {}
    public static class CertainAsTestPasses extends Part {}
    public static class CertainByName extends Part {}
    public static class CertainByOtherFlag extends Part {}
    public static class CertainByWrongCatch extends Part {}
    public static class CertainInFallback extends Part {}
    public static class CertainInHost extends Part {}
    public static class CertainInSharedHelper extends Part {}
    public static class CertainRethrown extends Part {}
    public static class OptionalAfterReturn extends Part {}
    public static class OptionalByAnnotation extends Part {}
    public static class OptionalByCaller extends Part {}
    public static class OptionalByCatch extends Part {}
    public static class OptionalByComparison extends Part {}
    public static class OptionalByFlag extends Part {}
    public static class OptionalByInstanceField extends Part {}
    public static class OptionalByMethod extends Part {}
    public static class OptionalByNegation extends Part {}
    public static class OptionalByResource extends Part {}
    public static class OptionalByState extends Part {}
    public static class OptionalInHelper extends Part {}
    public static class OptionalInLambda extends Part {}
    public static class OptionalInPrivateMethod extends Part {}
    public static class WarningSwallowed extends Part {}

    public static class Part {
        public static String run() {
            return "";
        }
    }
}
