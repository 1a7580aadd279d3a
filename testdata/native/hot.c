// The C half of Hot.java.
#include <jni.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define ENV(function, ...) (*env)->function(env, __VA_ARGS__)
#define CALL(Type, name, descriptor, ...) ENV(CallStatic##Type##Method, hot, ENV(GetStaticMethodID, hot, name, descriptor), ##__VA_ARGS__)

jdouble Java_Hot_spill(JNIEnv *env, jclass hot, jint a, jdouble b, jlong c, jfloat d, jbyte e, jdouble f, jchar g, jdouble h, jshort i,
                       jdouble j, jobject k, jdouble l, jboolean m, jdouble n, jint o, jfloat p, jlong q, jfloat r, jobject s) {
    int misaligned = (long) __builtin_frame_address(0) % 16;
    double all[] = {a, b, c >> 33, d, e, f, g, h, i, j, k != NULL, l, m, n, o, p, q, r, ENV(IsSameObject, k, s), ENV(IsSameObject, hot, s), misaligned}, sum = 0;
    for (int at = 0; at < 21; at++) sum += all[at] * (at + 1);
    return sum;
}

#define WHOLE(name) jlong Java_Hot_##name(JNIEnv *env, jclass hot, jlong bits) { return bits; }
WHOLE(toBoolean) WHOLE(toByte) WHOLE(toChar) WHOLE(toShort) WHOLE(toInt)

jobject Java_Hot_same(JNIEnv *env, jobject self, jobject o) { return o; }
jclass Java_Hot_owner(JNIEnv *env, jclass hot) { return hot; }
jfloat Java_Hot_half(JNIEnv *env, jclass hot, jfloat f) { return f / 2; }

static jobject strong, weak;

void Java_Hot_remember(JNIEnv *env, jclass hot, jobject o) {
    strong = ENV(NewGlobalRef, o);
    weak = ENV(NewWeakGlobalRef, o);
}

jobject Java_Hot_recall(JNIEnv *env, jclass hot, jboolean isWeak) {
    if (!ENV(IsSameObject, strong, isWeak ? strong : weak)) return NULL;
    return isWeak ? weak : strong;
}

static volatile long instanceCount, staticCount;

void Java_Hot_count(JNIEnv *env, jobject self) { instanceCount++; }
jlong Java_Hot_counts(JNIEnv *env, jclass hot) { return instanceCount * 1000000 + staticCount; }

jint Java_Hot_countStatic(JNIEnv *env, jclass hot, jboolean callBack) {
    staticCount++;
    return callBack ? CALL(Int, "holdsLock", "()I") : 0;
}

static jint first(JNIEnv *env, jintArray array) {
    jint value;
    ENV(GetIntArrayRegion, array, 0, 1, &value);
    return value;
}

static void fail(JNIEnv *env) { ENV(ThrowNew, ENV(FindClass, "java/lang/IllegalStateException"), "from C"); }

jint Java_Hot_maybe(JNIEnv *env, jclass hot, jintArray kept, jint what) {
    if (what == 1) CALL(Void, "look", "()V");
    if (what == 2) fail(env);
    return (*env)->ExceptionOccurred(env) ? -1 : first(env, kept);
}

static atomic_int inside, generation;

jint Java_Hot_block(JNIEnv *env, jclass hot, jintArray kept, jboolean really) {
    if (really) {
        int before = generation;
        inside++;
        while (generation == before) usleep(1000);
    }
    return first(env, kept);
}

jint Java_Hot_blocked(JNIEnv *env, jclass hot) { return inside; }
void Java_Hot_unblock(JNIEnv *env, jclass hot) {
    inside = 0;
    generation++;
}

static jint one(JNIEnv *env, jclass hot) { return 1; }
static jint million(JNIEnv *env, jclass hot) { return 1000000; }

void Java_Hot_rebind(JNIEnv *env, jclass hot, jint how) {
    JNINativeMethod method = {"rebound", "()I", how == 1 ? one : million};
    if (how == 0) ENV(UnregisterNatives, hot);
    else ENV(RegisterNatives, hot, &method, 1);
}

void Java_Hot_withPending(JNIEnv *env, jclass hot) {
    jmethodID again = ENV(GetStaticMethodID, hot, "again", "(I)I");
    fail(env);
    ENV(CallStaticIntMethod, hot, again, 3);
}

jint Java_Hot_recurse(JNIEnv *env, jclass hot, jint depth) { return CALL(Int, "again", "(I)I", depth); }

// This copies a region of each array to its mirror image, and then changes the last element of a copy.
void Java_Hot_arrays(JNIEnv *env, jclass hot, jobjectArray all, jint start, jint length) {
#define EDIT(index, Type, type) { \
        jarray array = ENV(GetObjectArrayElement, all, index); \
        type part[4], *elements; \
        jboolean isCopy = JNI_FALSE; \
        ENV(Get##Type##ArrayRegion, array, start, length, part); \
        if ((*env)->ExceptionCheck(env)) return; \
        ENV(Set##Type##ArrayRegion, array, 4 - start - length, length, part); \
        elements = ENV(Get##Type##ArrayElements, array, &isCopy); \
        elements[3] = elements[0] + (index ? isCopy : 0); \
        ENV(Release##Type##ArrayElements, array, elements, start == 2 ? JNI_ABORT : 0); }
    EDIT(0, Boolean, jboolean) EDIT(1, Byte, jbyte) EDIT(2, Char, jchar) EDIT(3, Short, jshort)
    EDIT(4, Int, jint) EDIT(5, Long, jlong) EDIT(6, Float, jfloat) EDIT(7, Double, jdouble)
}

jlong Java_Hot_text(JNIEnv *env, jclass hot, jstring s) {
    jboolean isCopy = JNI_FALSE;
    const char *bytes = ENV(GetStringUTFChars, s, &isCopy);
    jlong hash = 2 * ENV(GetStringLength, s) + isCopy;
    for (const char *p = bytes; *p; p++) hash = hash * 257 + *p;
    ENV(ReleaseStringUTFChars, s, bytes);
    ENV(ReleaseStringChars, s, ENV(GetStringChars, s, NULL));
    ENV(ReleaseStringCritical, s, ENV(GetStringCritical, s, NULL));
    return hash;
}

jlong Java_Hot_buffer(JNIEnv *env, jclass hot, jobject buffer) {
    char *address = ENV(GetDirectBufferAddress, buffer);
    return 100 * ENV(GetDirectBufferCapacity, buffer) + (address ? *address : 0);
}

jlong Java_Hot_allocate(JNIEnv *env, jclass hot, jlong value) {
    jlong *block = malloc(sizeof value);
    *block = value;
    return (jlong) block;
}

jlong Java_Hot_release(JNIEnv *env, jclass hot, jlong *block) {
    jlong value = *block;
    free(block);
    return value;
}

static void *visit(void *argument) {
    JavaVM *vm = argument;
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **) &env, NULL);
    jclass hot = ENV(FindClass, "Hot");
    CALL(Void, "attached", "()V");
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

void Java_Hot_onThreadOfC(JNIEnv *env, jclass hot) {
    JavaVM *vm;
    pthread_t thread;
    ENV(GetJavaVM, &vm);
    pthread_create(&thread, NULL, visit, vm);
    pthread_join(thread, NULL);
}

void Java_Hot_store(JNIEnv *env, jclass hot, volatile int *address) {
    if (address) *address = 1;
}
