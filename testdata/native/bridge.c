// The C half of Bridge.java.
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define ENV(function, ...) (*env)->function(env, __VA_ARGS__)

static JavaVM *vm;

static jint registered(JNIEnv *env, jclass bridge) { return (*env)->GetVersion(env); }

jint JNI_OnLoad(JavaVM *loading, void *reserved) {
    JNIEnv *env;
    JNINativeMethod method = {"registered", "()I", registered};
    vm = loading;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_6);
    ENV(RegisterNatives, ENV(FindClass, "Bridge"), &method, 1);
    printf("this waits in C's buffer until the exit\n");
    return JNI_VERSION_1_6;
}

jstring Java_Bridge_spill(JNIEnv *env, jclass bridge, jint a, jdouble b, jlong c, jfloat d, jbyte e, jdouble f, jchar g, jdouble h,
                          jshort i, jdouble j, jobject k, jdouble l, jboolean m, jdouble n, jint o, jfloat p, jlong q, jfloat r) {
    char text[200];
    sprintf(text, "%d %g %ld %g %d %g %d %g %d %g %d %g %d %g %d %g %ld %g", a, b, c, d, e, f, g, h, i, j, k != NULL, l, m, n, o, p, q, r);
    return ENV(NewStringUTF, text);
}

jint Java_Bridge_narrow(JNIEnv *env, jclass bridge, jint n) { return n; } // Java declares a byte.
jint Java_Bridge_overloaded___3I(JNIEnv *env, jclass bridge, jarray a) { return ENV(GetArrayLength, ENV(NewWeakGlobalRef, a)); }
jint Java_Bridge_overloaded__Ljava_lang_String_2(JNIEnv *env, jclass bridge, jstring s) { return ENV(GetStringLength, s); }
jint Java_Bridge__000e9_11(JNIEnv *env, jclass bridge) { return 9; }
jint Java_Bridge_mispelled(JNIEnv *env, jclass bridge) { return 0; }

void Java_Bridge_doubleFields(JNIEnv *env, jobject self) {
    jclass bridge = ENV(GetObjectClass, self);
    jobject weak = ENV(NewWeakGlobalRef, self);
#define CHANGE(Type, name, code) { \
        jfieldID field = ENV(GetFieldID, bridge, name, code); \
        ENV(Set##Type##Field, weak, field, ENV(Get##Type##Field, self, field) * 2); \
        ENV(Set##Type##Field, self, field, ENV(Get##Type##Field, weak, field) + 1); }
    CHANGE(Boolean, "z", "Z") CHANGE(Byte, "b", "B") CHANGE(Char, "c", "C") CHANGE(Short, "s", "S")
    CHANGE(Int, "i", "I") CHANGE(Long, "j", "J") CHANGE(Float, "f", "F") CHANGE(Double, "d", "D")
    ENV(SetStaticObjectField, bridge, ENV(GetStaticFieldID, bridge, "CONSTANT", "Ljava/lang/String;"), ENV(NewStringUTF, "new"));
}

static void callWithList(JNIEnv *env, jclass bridge, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    ENV(CallStaticVoidMethodV, bridge, method, list);
    va_end(list);
}

void Java_Bridge_callWithMany(JNIEnv *env, jclass bridge) {
    jmethodID many = ENV(GetStaticMethodID, bridge, "many", "(BFJDCFIDLjava/lang/Object;FSDFDF)V");
#define MANY -1, 2.f, 3L << 40, 4., 0xfff5, 6.f, -7, 8., bridge, 10.f, -11, 12., 13.f, 14., 15.f
    ENV(CallStaticVoidMethod, bridge, many, MANY);
    callWithList(env, bridge, many, MANY);
    jvalue values[] = {{.b = -1}, {.f = 2}, {.j = 3}, {.d = 4}, {.c = 5}, {.f = 6}, {.i = 7}, {.d = 8}, {.l = NULL},
                       {.f = 10}, {.s = -11}, {.d = 12}, {.f = 13}, {.d = 14}, {.f = 15}};
    ENV(CallStaticVoidMethodA, bridge, many, values);
}

jobject Java_Bridge_misuse(JNIEnv *env, jclass bridge, jint how) {
    jint buffer[4];
    JNINativeMethod absent = {"absent", "()I", registered}, plain = {"visit", "()V", registered};
    switch (how) {
    case 0: return ENV(FindClass, "java.lang.String");
    case 1: ENV(GetMethodID, bridge, "visit", "()V"); break;
    case 2: ENV(GetFieldID, bridge, "i", "J"); break;
    case 3: ENV(GetIntArrayRegion, ENV(NewIntArray, 2), 1, 2, buffer); break;
    case 4: ENV(GetIntArrayRegion, ENV(NewIntArray, 2), 1, -1, buffer); break;
    case 5: ENV(SetObjectArrayElement, ENV(NewObjectArray, 1, bridge, NULL), 0, bridge); break;
    case 6: return ENV(GetObjectArrayElement, ENV(NewObjectArray, 1, bridge, NULL), 1);
    case 7: ENV(RegisterNatives, bridge, &absent, 1); break;
    case 8: ENV(RegisterNatives, bridge, &plain, 1); break;
    case 9: return ENV(AllocObject, ENV(FindClass, "java/lang/Runnable"));
    case 10: ENV(ThrowNew, ENV(FindClass, "java/io/IOException"), NULL); break;
    case 11: return ENV(ToReflectedMethod, bridge, ENV(GetMethodID, bridge, "<init>", "()V"), JNI_FALSE);
    }
    return NULL;
}

jstring Java_Bridge_utf(JNIEnv *env, jclass bridge, jstring text) {
    char longer[40];
    const char *bytes = ENV(GetStringUTFChars, text, NULL);
    sprintf(longer, "%s%d\xe9z", bytes, ENV(GetStringUTFLength, text));
    ENV(ReleaseStringUTFChars, text, bytes);
    return ENV(NewStringUTF, longer);
}

jint Java_Bridge_edit(JNIEnv *env, jclass bridge, jintArray array) {
    jint *numbers = ENV(GetIntArrayElements, array, NULL);
    numbers[0] = 10;
    ENV(ReleaseIntArrayElements, array, numbers, JNI_COMMIT);
    numbers[1] = 20;
    ENV(ReleaseIntArrayElements, array, numbers, JNI_ABORT);
    jboolean isCopy = JNI_TRUE;
    numbers = ENV(GetPrimitiveArrayCritical, array, &isCopy);
    numbers[2] = 30;
    ENV(ReleasePrimitiveArrayCritical, array, numbers, 0);
    return isCopy;
}

jobject Java_Bridge_buffer(JNIEnv *env, jclass bridge) {
    static char bytes[] = {7, 8, 9};
    jobject first = ENV(NewDirectByteBuffer, bytes, sizeof bytes);
    return ENV(NewDirectByteBuffer, ENV(GetDirectBufferAddress, first), ENV(GetDirectBufferCapacity, first));
}

static jobject held;

void Java_Bridge_hold(JNIEnv *env, jclass bridge, jobject o) { held = ENV(NewGlobalRef, o); }

jboolean Java_Bridge_release(JNIEnv *env, jclass bridge) {
    jobject weak = ENV(NewWeakGlobalRef, held), local = ENV(NewLocalRef, held);
    ENV(DeleteGlobalRef, held);
    ENV(DeleteLocalRef, local);
    jclass system = ENV(FindClass, "java/lang/System");
    ENV(CallStaticVoidMethod, system, ENV(GetStaticMethodID, system, "gc", "()V"));
    return ENV(IsSameObject, weak, NULL);
}

static void detachAtExit(void *unused) { (*vm)->DetachCurrentThread(vm); }

static void *visit(void *detach) {
    JNIEnv *env;
    pthread_key_t key;
    JavaVMAttachArgs named = {JNI_VERSION_1_6, "named", NULL};
    if (detach) (*vm)->AttachCurrentThread(vm, (void **) &env, &named);
    else (*vm)->AttachCurrentThreadAsDaemon(vm, (void **) &env, NULL);
    jclass bridge = ENV(FindClass, "Bridge");
    ENV(CallStaticVoidMethod, bridge, ENV(GetStaticMethodID, bridge, "visit", "()V"));
    if (detach) (*vm)->DetachCurrentThread(vm);
    pthread_key_create(&key, detachAtExit);
    pthread_setspecific(key, env);
    return NULL;
}

static void onNewThread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, body, argument);
    pthread_join(thread, NULL);
}

void Java_Bridge_onThreadOfC(JNIEnv *env, jclass bridge, jboolean detach) { onNewThread(visit, detach ? env : NULL); }

jint Java_Bridge_recurse(JNIEnv *env, jclass bridge, jint depth) {
    return ENV(CallStaticIntMethod, bridge, ENV(GetStaticMethodID, bridge, "again", "(I)I"), depth);
}

jboolean Java_Bridge_sleepsWhole(JNIEnv *env, jclass bridge) { return usleep(50000) == 0; }

void *store(void *address) {
    *(volatile int *) address = 1;
    return NULL;
}

void Java_Bridge_crash(JNIEnv *env, jclass bridge, jboolean onOwnThread) {
    if (onOwnThread) onNewThread(store, (void *) 16);
    store((void *) 16);
}
