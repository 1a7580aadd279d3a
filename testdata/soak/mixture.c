// The C half of Teller.java.
#include <jni.h>
#include <stdatomic.h>
#include <unistd.h>

#define ENV(function, ...) (*env)->function(env, __VA_ARGS__)

// The IDs are looked up once, so they must outlast every redefinition.
static jmethodID edition, run;
static atomic_int installed;

void Java_Teller_bind(JNIEnv *env, jclass teller) {
    edition = ENV(GetStaticMethodID, teller, "edition", "()Ljava/lang/String;");
    run = ENV(GetMethodID, ENV(FindClass, "java/lang/Runnable"), "run", "()V");
}

void Java_Teller_announce(JNIEnv *env, jclass teller, jint number) { installed = number; }

// This waits for an edition, runs a task if there is one, and then asks Java which edition it has.
jstring Java_Teller_relay(JNIEnv *env, jclass teller, jintArray awaited, jobject task) {
    jint number;
    for (;; usleep(2000)) {
        ENV(GetIntArrayRegion, awaited, 0, 1, &number);
        if (installed >= number) break;
    }
    if (task) ENV(CallVoidMethod, task, run);
    return (*env)->ExceptionCheck(env) ? NULL : ENV(CallStaticObjectMethod, teller, edition);
}
