#include "java/services.h"

#include <fnmatch.h>
#include <strings.h>

#include "base/text.h"
#include "java/release.h"

#define CURVES "jdk.crypto.ec", "for elliptic curves, which TLS needs"
#define CHARSETS "jdk.charsets", "for charsets by name"
#define LOCALES "jdk.localedata", "for locales other than English"
#define ZIP_FILES "jdk.zipfs", "for zip files as file systems"
#define COMPILER "jdk.compiler", "for the Java compiler"

/* OWNER is a class, or a package if it ends with a slash. MEMBER is a glob of name and type. */
static const struct trigger {
	const char *owner;
	const char *member;
	const char *module;
	const char *why;
} triggers[] = {
	{ "javax/net/ssl/", "*", CURVES },
	{ "java/net/http/", "*", CURVES },
	{ "com/sun/net/httpserver/HttpsServer", "*", CURVES },
	{ "java/net/URL", "open*", CURVES },
	{ "java/net/URL", "getContent(*", CURVES },
	{ "java/security/AlgorithmParameters", "getInstance(*", CURVES },
	{ "java/security/KeyFactory", "getInstance(*", CURVES },
	{ "java/security/KeyPairGenerator", "getInstance(*", CURVES },
	{ "java/security/KeyStore", "getInstance(*", CURVES },
	{ "java/security/Signature", "getInstance(*", CURVES },
	{ "java/security/cert/CertificateFactory", "getInstance(*", CURVES },
	{ "javax/crypto/KeyAgreement", "getInstance(*", CURVES },

	{ "java/nio/charset/Charset", "forName(*", CHARSETS },
	{ "java/nio/charset/Charset", "isSupported(*", CHARSETS },
	{ "java/nio/charset/Charset", "availableCharsets(*", CHARSETS },
	{ "java/lang/String", "getBytes(Ljava/lang/String;)*", CHARSETS },
	{ "java/lang/String", "<init>(\\[B*Ljava/lang/String;)V", CHARSETS },
	{ "java/io/InputStreamReader", "<init>(*Ljava/lang/String;)V", CHARSETS },
	{ "java/io/OutputStreamWriter", "<init>(*Ljava/lang/String;)V", CHARSETS },
	{ "java/io/ByteArrayOutputStream", "toString(Ljava/lang/String;)*", CHARSETS },
	{ "java/io/PrintStream", "<init>(?*Ljava/lang/String;)V", CHARSETS },
	{ "java/io/PrintWriter", "<init>(?*Ljava/lang/String;)V", CHARSETS },
	{ "java/util/Scanner", "<init>(?*Ljava/lang/String;)V", CHARSETS },
	{ "java/nio/channels/Channels", "new*Ljava/lang/String;)*", CHARSETS },
	{ "java/net/URLDecoder", "decode(?*Ljava/lang/String;)*", CHARSETS },
	{ "java/net/URLEncoder", "encode(?*Ljava/lang/String;)*", CHARSETS },

	{ "java/text/Collator", "getInstance(*", LOCALES },
	{ "java/text/DateFormat", "get*Instance(*", LOCALES },
	{ "java/text/DateFormatSymbols", "*", LOCALES },
	{ "java/text/DecimalFormat", "<init>(*", LOCALES },
	{ "java/text/DecimalFormatSymbols", "*", LOCALES },
	{ "java/text/MessageFormat", "<init>(*Locale;)V", LOCALES },
	{ "java/text/NumberFormat", "get*Instance(*", LOCALES },
	{ "java/text/SimpleDateFormat", "<init>(*", LOCALES },
	{ "java/time/", "getDisplayName(*", LOCALES },
	{ "java/time/format/DateTimeFormatter", "ofLocalized*", LOCALES },
	{ "java/time/format/", "*Ljava/util/Locale;*)*", LOCALES },
	{ "java/time/temporal/WeekFields", "of(Ljava/util/Locale;)*", LOCALES },
	{ "java/util/Currency", "get[SD]*", LOCALES },
	{ "java/util/Locale", "<init>(*", LOCALES },
	{ "java/util/Locale", "of(*", LOCALES },
	{ "java/util/Locale", "forLanguageTag(*", LOCALES },
	{ "java/util/Locale", "getAvailableLocales(*", LOCALES },
	{ "java/util/Locale", "getDisplay*", LOCALES },
	{ "java/util/Locale$Builder", "build(*", LOCALES },
	/* Its constants, but for ROOT, ENGLISH and US. */
	{ "java/util/Locale", "[CFGIJKPST][A-Z]*", LOCALES },
	{ "java/util/Locale", "UKL*", LOCALES },

	{ "java/nio/file/FileSystems", "newFileSystem(*", ZIP_FILES },
	{ "java/nio/file/spi/FileSystemProvider", "installedProviders(*", ZIP_FILES },
	{ "javax/tools/ToolProvider", "getSystem*", ZIP_FILES },
	{ "javax/tools/ToolProvider", "getSystemJavaCompiler(*", COMPILER },
	{ "javax/tools/ToolProvider", "getSystemDocumentationTool(*", "jdk.javadoc",
	  "for javadoc" },
	{ "javax/naming/directory/InitialDirContext", "<init>(*", "jdk.naming.dns",
	  "for DNS through JNDI" },
	{ "java/lang/management/ManagementFactory", "*", "jdk.management",
	  "for the platform's full MXBeans" },
	{ "java/util/random/", "*", "jdk.random", "for random generators by name" },
	{ "javax/script/ScriptEngineManager", "getEngine*", "jdk.scripting.nashorn",
	  "for JavaScript" },
	{ "javax/security/auth/login/LoginContext", "<init>(*", "jdk.security.auth",
	  "for login modules" },
	{ "javax/security/sasl/Sasl", "create*", "jdk.security.jgss", "for GSSAPI through SASL" },
	{ "javax/management/remote/JMXConnectorFactory", "*", "java.management.rmi",
	  "for JMX over RMI" },
	{ "javax/management/remote/JMXConnectorServerFactory", "*", "java.management.rmi",
	  "for JMX over RMI" },
};

/* Names that a program asks the JDK for. One that ends with a colon starts a URL. */
static const struct trigger names[] = {
	{ "dns:", NULL, "jdk.naming.dns", "for DNS through JNDI" },
	{ "rmi:", NULL, "jdk.naming.rmi", "for RMI through JNDI" },
	{ "service:jmx:rmi:", NULL, "jdk.naming.rmi", "for RMI through JNDI" },
	{ "PKCS11", NULL, "jdk.crypto.cryptoki", "for PKCS#11" },
	{ "SunPKCS11", NULL, "jdk.crypto.cryptoki", "for PKCS#11" },
};

/* What java.util.spi.ToolProvider finds. */
static const struct trigger tools[] = {
	{ "jar", NULL, "jdk.jartool", "for the tool jar" },
	{ "javac", NULL, COMPILER },
	{ "javadoc", NULL, "jdk.javadoc", "for javadoc" },
	{ "javap", NULL, "jdk.jdeps", "for the tool javap" },
	{ "jdeps", NULL, "jdk.jdeps", "for the tool jdeps" },
	{ "jlink", NULL, "jdk.jlink", "for the tool jlink" },
	{ "jmod", NULL, "jdk.jlink", "for the tool jmod" },
	{ "jpackage", NULL, "jdk.jpackage", "for the tool jpackage" },
};

static bool is_standard_charset(struct span name)
{
	static const char *const standard[] = {
		"UTF-8",  "UTF8",   "US-ASCII", "ASCII",    "ISO-8859-1", "ISO8859_1", "ISO8859-1",
		"8859_1", "latin1", "UTF-16",   "UTF-16BE", "UTF-16LE",   "UTF-32",
	};

	for (size_t i = 0; i < ARRAY_SIZE(standard); i++)
		if (name.size == strlen(standard[i]) &&
		    strncasecmp((const char *)name.data, standard[i], name.size) == 0)
			return true;
	return false;
}

/* This is asked of every call in a program, and a few bytes mostly tell. */
static bool is_owner(const char *wanted, struct span owner)
{
	size_t same = 0;

	while (same < owner.size && wanted[same] && (uint8_t)wanted[same] == owner.data[same])
		same++;
	return !wanted[same] && (same == owner.size || wanted[same - 1] == '/');
}

static bool applies(const struct trigger *trigger, const struct class_use *use, unsigned release)
{
	const struct member_ref *member = &use->member;
	char text[256] = "";

	if (!is_owner(trigger->owner, member->owner) ||
	    member->name.size + member->descriptor.size >= sizeof(text))
		return false;
	memcpy(mempcpy(text, member->name.data, member->name.size), member->descriptor.data,
	       member->descriptor.size);
	if (fnmatch(trigger->member, text, 0) != 0)
		return false;
	if (streq(trigger->module, "jdk.crypto.ec"))
		return !release_has(release, CURVES_IN_BASE);
	return !streq(trigger->module, "jdk.charsets") || !is_standard_charset(use->constant);
}

int services_of_use(const struct class_use *use, unsigned release, service_fn *visit, void *data)
{
	struct span owner = use->member.owner;
	int r = 0;

	if (use->member.name.size == 0 || use->kind == USE_LAMBDA ||
	    (!span_starts_with(owner, "java") && !span_starts_with(owner, "com/sun/")))
		return 0;
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(triggers); i++)
		if (applies(&triggers[i], use, release))
			r = visit(data, triggers[i].module, triggers[i].why);
	if (!span_is(owner, "java/util/spi/ToolProvider") ||
	    !span_is(use->member.name, "findFirst"))
		return r;
	for (size_t i = 0; r >= 0 && i < ARRAY_SIZE(tools); i++)
		if (use->constant.size == 0 || span_is(use->constant, tools[i].owner))
			r = visit(data, tools[i].module, tools[i].why);
	return r;
}

int services_of_text(struct span text, service_fn *visit, void *data)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (ends_with(names[i].owner, ":") ? span_starts_with(text, names[i].owner)
						   : span_is(text, names[i].owner))
			return visit(data, names[i].module, names[i].why);
	return 0;
}

bool services_may_need_constant(const struct class_use *use)
{
	return use->constant.size > 0 && (is_standard_charset(use->constant) ||
					  span_is(use->member.owner, "java/util/spi/ToolProvider"));
}

static int refuse(void *data, const char *module, const char *why)
{
	(void)data;
	(void)module;
	(void)why;
	return -EEXIST;
}

bool services_may_need_text(struct span text)
{
	static const char *const starts[] = { "java.",     "javax.",   "javafx.",  "jdk.",
					      "sun.",      "com.sun.", "org.w3c.", "org.xml.",
					      "org.ietf.", "org.jcp.", "netscape." };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (span_starts_with(text, starts[i]))
			return !span_contains(text, ' ');
	return services_of_text(text, refuse, NULL) < 0;
}
