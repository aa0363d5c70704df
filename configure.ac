AC_PREREQ([2.69])
AC_INIT([jvmdb], [0.2.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar no-dist-gzip dist-xz -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_LN_S
AC_PROG_SED
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([CORE], [sqlite3 >= 3.36 libelf zlib libdeflate libzstd libxxhash >= 0.8 nettle hogweed])
dnl Hogweed's numbers are those of GMP, unless it was built with a small copy of its own.
AC_CHECK_LIB([gmp], [__gmpz_init], [CORE_LIBS="$CORE_LIBS -lgmp"])
dnl On x86, this is the way to libxxhash's code for wider vectors.
AC_CHECK_LIB([xxhash], [XXH3_128bits_update_dispatch], [AC_CHECK_HEADERS([xxh_x86dispatch.h])])
PKG_CHECK_MODULES([ARCHIVE], [libarchive])

AC_ARG_WITH([jdk],
	[AS_HELP_STRING([--with-jdk=DIR],
		[the JDK whose headers build the agent; by default JAVA_HOME or that of javac, if any])],
	[], [with_jdk=check])
AC_MSG_CHECKING([for a JDK to build the agent with])
AS_CASE([$with_jdk],
	[check|yes], [javac=`command -v javac` && javac=`readlink -f "$javac"`
		      JDK_HOME=${JAVA_HOME:-${javac%/bin/javac}}],
	[no], [JDK_HOME=],
	[JDK_HOME=$with_jdk])
AS_IF([test -z "$JDK_HOME" || test ! -f "$JDK_HOME/include/jvmti.h"], [JDK_HOME=])
AC_MSG_RESULT([${JDK_HOME:-none}])
AS_IF([test -n "$JDK_HOME"], [PKG_CHECK_MODULES([FFI], [libffi])],
	[test "$with_jdk" != check && test "$with_jdk" != no],
	[AC_MSG_ERROR([no include/jvmti.h found; name a JDK with --with-jdk=DIR])])
AC_SUBST([JDK_HOME])
AM_CONDITIONAL([AGENT], [test -n "$JDK_HOME"])

AC_ARG_WITH([ext-path],
	[AS_HELP_STRING([--with-ext-path=DIR:...],
		[directories searched when there is no --path or JVMDB_PATH])],
	[ext_path=$withval],
	[ext_path=/usr/share/java:/usr/lib/java:/usr/lib64/java:/usr/lib/jni
	 multiarch=`$CC -print-multiarch 2>/dev/null`
	 AS_IF([test -n "$multiarch"], [ext_path=$ext_path:/usr/lib/$multiarch/jni])])
AC_DEFINE_UNQUOTED([JVMDB_EXT_PATH], ["$ext_path"], [The default search path.])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
