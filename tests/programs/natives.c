/* The natives of Natives.java. It prints a line when a JVM loads it. */
#include <jni.h>
#include <stdio.h>

#ifndef VARIANT
#define VARIANT 1
#endif

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_p_Natives_##name(__VA_ARGS__)
#define ECHO(type, letter)                                                  \
	NATIVE(type, echo__##letter, JNIEnv *env, jclass class, type value) \
	{                                                                   \
		return value;                                               \
	}

ECHO(jboolean, Z)
ECHO(jbyte, B)
ECHO(jchar, C)
ECHO(jshort, S)
ECHO(jlong, J)
ECHO(jfloat, F)

NATIVE(jint, variant, JNIEnv *env, jclass class)
{
	return VARIANT;
}

#if VARIANT == 3
NATIVE(jint, absent, JNIEnv *env, jclass class)
{
	return VARIANT;
}
#endif

NATIVE(jobject, self, JNIEnv *env, jobject self)
{
	return self;
}

NATIVE(jdouble, sum_1_000fc, JNIEnv *env, jobject self, jint a, jdouble b, jlongArray c, jfloat d,
       jbyte e, jlong f, jshort g, jchar h, jint i)
{
	return a + b + (*env)->GetArrayLength(env, c) + d + e + (double)f + g + h + i;
}

NATIVE(void, fail, JNIEnv *env, jclass class, jstring message)
{
	const char *text = (*env)->GetStringUTFChars(env, message, NULL);

	(*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), text);
	(*env)->ReleaseStringUTFChars(env, message, text);
}

static jint load_count;

static jint loads(JNIEnv *env, jclass class)
{
	return load_count;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved)
{
	JNIEnv *env;

	load_count++;
	printf("loaded %d\n", VARIANT);
	fflush(stdout);
	(*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
	(*env)->RegisterNatives(env, (*env)->FindClass(env, "p/Natives$Registered"),
				&(JNINativeMethod){ "loads", "()I", (void *)loads }, 1);
	return JNI_VERSION_1_8;
}
