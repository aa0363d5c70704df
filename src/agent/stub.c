#include "agent/stub.h"

#include <ffi.h>

#include "base/text.h"

enum {
	HIDDEN_PARAMETERS = 2, /* the environment, and the object or class */
	MAX_PARAMETERS = 255,
};

/* It is never freed, since a thread may be inside it. */
struct stub {
	jvmtiEnv *jvmti;
	jmethodID method;
	stub_resolver *resolve;
	bool is_static;
	char result; /* the first letter of its descriptor */
	ffi_cif interface;
	ffi_type *parameters[];
};

/* The stub through which this thread is calling its method again. */
static _Thread_local const struct stub *forwarding;

static ffi_type *type_of(char letter)
{
	static ffi_type *const primitives['Z' + 1] = {
		['B'] = &ffi_type_sint8,  ['C'] = &ffi_type_uint16, ['D'] = &ffi_type_double,
		['F'] = &ffi_type_float,  ['I'] = &ffi_type_sint32, ['J'] = &ffi_type_sint64,
		['S'] = &ffi_type_sint16, ['V'] = &ffi_type_void,   ['Z'] = &ffi_type_uint8,
	};

	return letter == 'L' || letter == '[' ? &ffi_type_pointer : primitives[(uint8_t)letter];
}

static void call_again(JNIEnv *env, const struct stub *stub, jclass class, jobject self,
		       const jvalue *values, void *result)
{
#define CALL(Type)                                                                     \
	(stub->is_static                                                               \
		 ? (*env)->CallStatic##Type##MethodA(env, class, stub->method, values) \
		 : (*env)->CallNonvirtual##Type##MethodA(env, self, class, stub->method, values))

	/* libffi wants a narrow integer widened to a register. */
	switch (stub->result) {
	case 'V':
		CALL(Void);
		break;
	case 'Z':
		*(ffi_arg *)result = CALL(Boolean);
		break;
	case 'B':
		*(ffi_sarg *)result = (ffi_sarg)CALL(Byte);
		break;
	case 'C':
		*(ffi_arg *)result = CALL(Char);
		break;
	case 'S':
		*(ffi_sarg *)result = CALL(Short);
		break;
	case 'I':
		*(ffi_sarg *)result = CALL(Int);
		break;
	case 'J':
		*(jlong *)result = CALL(Long);
		break;
	case 'F':
		*(jfloat *)result = CALL(Float);
		break;
	case 'D':
		*(jdouble *)result = CALL(Double);
		break;
	default:
		*(jobject *)result = CALL(Object);
	}
}

static void throw_unbound(JNIEnv *env, const struct stub *stub, jclass class)
{
	_cleanup_free_ char *message = NULL;
	TOOL_MEMORY(owner, stub->jvmti);
	TOOL_MEMORY(name, stub->jvmti);
	TOOL_MEMORY(type, stub->jvmti);

	(*stub->jvmti)->GetClassSignature(stub->jvmti, class, &owner.text, NULL);
	(*stub->jvmti)->GetMethodName(stub->jvmti, stub->method, &name.text, &type.text, NULL);
	if (owner.text && name.text)
		message = text_format("%.*s.%s%s", (int)strlen(owner.text) - 2, owner.text + 1,
				      name.text, type.text);
	java_throw(env, "java/lang/UnsatisfiedLinkError", message);
}

static void enter(ffi_cif *interface, void *result, void **arguments, void *data)
{
	const struct stub *outer = forwarding;
	const struct stub *stub = data;
	JNIEnv *env = *(JNIEnv **)arguments[0];
	jvalue values[MAX_PARAMETERS];
	jclass class = NULL;

	if (stub->result != 'V')
		memset(result, 0, MAX(interface->rtype->size, sizeof(ffi_arg)));
	(*stub->jvmti)->GetMethodDeclaringClass(stub->jvmti, stub->method, &class);
	if (outer == stub || !class)
		throw_unbound(env, stub, class);
	else
		stub->resolve(env, stub->method);
	if (java_threw(env))
		return;

	for (unsigned i = HIDDEN_PARAMETERS; i < interface->nargs; i++)
		memcpy(&values[i - HIDDEN_PARAMETERS], arguments[i], interface->arg_types[i]->size);
	/* Only the JVM knows what a library's JNI_OnLoad has registered. */
	forwarding = stub;
	call_again(env, stub, class, *(jobject *)arguments[1], values, result);
	forwarding = outer;
}

/* The JVM has checked DESCRIPTOR. */
static bool describe(struct stub *stub, const char *descriptor)
{
	const char *next = descriptor + 1;
	unsigned count = 0;

	while (count < HIDDEN_PARAMETERS)
		stub->parameters[count++] = &ffi_type_pointer;
	for (; *next != ')'; next++) {
		stub->parameters[count++] = type_of(*next);
		next += strspn(next, "[");
		if (*next == 'L')
			next = strchr(next, ';');
	}
	stub->result = next[1];
	return ffi_prep_cif(&stub->interface, FFI_DEFAULT_ABI, count, type_of(stub->result),
			    stub->parameters) == FFI_OK;
}

DEFINE_CLEANUP(ffi_closure *, ffi_closure_free)

int stub_register(jvmtiEnv *jvmti, JNIEnv *env, jclass class, jmethodID method,
		  stub_resolver *resolve)
{
	_cleanup_(ffi_closure_freep) ffi_closure *closure = NULL;
	_cleanup_free_ struct stub *stub = NULL;
	TOOL_MEMORY(name, jvmti);
	TOOL_MEMORY(type, jvmti);
	void *code = NULL;
	jint flags = 0;

	(*jvmti)->GetMethodModifiers(jvmti, method, &flags);
	if ((*jvmti)->GetMethodName(jvmti, method, &name.text, &type.text, NULL) !=
	    JVMTI_ERROR_NONE)
		return -ENOMEM;
	stub = malloc(sizeof(*stub) + (HIDDEN_PARAMETERS + strlen(type.text)) * sizeof(ffi_type *));
	closure = ffi_closure_alloc(sizeof(*closure), &code);
	if (!stub || !closure)
		return -ENOMEM;

	*stub = (struct stub){ jvmti, method, resolve, .is_static = flags & ACCESS_STATIC };
	if (!describe(stub, type.text) ||
	    ffi_prep_closure_loc(closure, &stub->interface, enter, stub, code) != FFI_OK ||
	    (*env)->RegisterNatives(env, class, &(JNINativeMethod){ name.text, type.text, code },
				    1) < 0)
		return -ENOTSUP;
	closure = NULL;
	stub = NULL;
	return 0;
}
