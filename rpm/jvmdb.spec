# --without java builds all but the agent, so that a JDK can have this among its BuildRequires.
%bcond_without java

# The same source gives the same packages.
%global source_date_epoch_from_changelog 1
%global clamp_mtime_to_source_date_epoch 1
%global use_source_date_epoch_as_buildtime 1

# Only java loads these, by their paths.
%global __provides_exclude_from ^(%{_libexecdir}|%{_libdir})/jvmdb/
%global __requires_exclude libjli

Name:           jvmdb
Version:        0.2.0
Release:        1%{?dist}
Summary:        Java packaging toolchain
License:        MIT
Source0:        %{name}-%{version}.tar.xz

BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(libarchive)
BuildRequires:  pkgconfig(libdeflate)
BuildRequires:  pkgconfig(libelf)
BuildRequires:  pkgconfig(libxxhash)
BuildRequires:  pkgconfig(libzstd)
BuildRequires:  pkgconfig(nettle)
BuildRequires:  pkgconfig(hogweed)
BuildRequires:  gmp-devel
BuildRequires:  pkgconfig(sqlite3)
BuildRequires:  pkgconfig(zlib)
%if %{with java}
BuildRequires:  java-devel
BuildRequires:  pkgconfig(libffi)
Recommends:     %{name}-agent%{?_isa} = %{version}-%{release}
%endif

%description
jvmdb does for Java what ldconfig does for shared libraries. It keeps a
database of the classes in each directory of jars and JNI libraries, lets a
JDK link images without its jmods, and makes class data sharing archives that
start applications faster. File triggers keep all three current.

%package auto
Summary:        Start every Java program faster, with archives that make themselves
BuildArch:      noarch
Requires:       %{name} = %{version}-%{release}

%description auto
This package has jvmdb enable each JDK that is installed, now or later. A
program that is run again then gets a class data sharing archive in its user's
cache, whatever its start script does. Removing it puts the JDKs back.

%package libs
Summary:        Find and load the library that holds a Java class

%description libs
libjvmdb looks a class up in jvmdb's databases with one probe, and opens a
shared library only when it is certain to hold the class.

%package devel
Summary:        Development files for libjvmdb
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}

%description devel
The header, the pkg-config file and the manual page of libjvmdb.

%package agent
Summary:        JVM agent that loads classes from ext directories on demand

%description agent
This JVMTI agent brings java.ext.dirs back to current JDKs.

%package rpm-macros
Summary:        Macros for packaging JDKs, Java libraries and applications
BuildArch:      noarch
Requires:       %{name} = %{version}-%{release}

%description rpm-macros
Macros that strip a JDK's jmods, register ext directories and applications, and
generate the requirements of jars.

%prep
%setup -q

%build
CFLAGS="%{optflags} -ffile-prefix-map=$PWD=."
%configure --with-jdk=%{?with_java:yes}%{!?with_java:no} \
	--with-ext-path=/usr/share/java:/usr/lib/java:/usr/lib64/java:/usr/lib/jni
%make_build

%install
%make_install
find %{buildroot} -name '*.la' -delete
install -D -m 644 share/auto.conf %{buildroot}/usr/share/jvmdb/conf.d/auto.conf
install -D -m 644 share/jvmdb.conf %{buildroot}/etc/jvmdb/jvmdb.conf
install -D -m 644 share/rpm/macros.jvmdb %{buildroot}%{_rpmmacrodir}/macros.jvmdb
install -D share/rpm/brp-jvmdb %{buildroot}%{_rpmconfigdir}/brp-jvmdb
install -D share/rpm/jvmdb.req %{buildroot}%{_rpmconfigdir}/jvmdb.req
install -D -m 644 share/rpm/jvmdb.attr %{buildroot}%{_fileattrsdir}/jvmdb.attr

# A prefix is a plain string, so each ends with a slash.
%transfiletriggerin -- /usr/share/java/ /usr/lib/java/ /usr/lib/jni/ /usr/lib/jvm/ /usr/lib64/java/ /usr/lib64/jvm/ /usr/share/jvmdb/conf.d/
jvmdb refresh --hook || :

# With several prefixes, a postun trigger fires for only one.
%transfiletriggerpostun -- /usr/share/java/
! command -v jvmdb >/dev/null || jvmdb refresh --hook || :

%transfiletriggerpostun -- /usr/lib/java/
! command -v jvmdb >/dev/null || jvmdb refresh --hook || :

%transfiletriggerpostun -- /usr/lib/jni/
! command -v jvmdb >/dev/null || jvmdb refresh --hook || :

%transfiletriggerpostun -- /usr/lib/jvm/
! command -v jvmdb >/dev/null || jvmdb refresh --hook || :

%transfiletriggerpostun -- /usr/lib64/java/
! command -v jvmdb >/dev/null || jvmdb refresh --hook || :

%transfiletriggerpostun -- /usr/lib64/jvm/
! command -v jvmdb >/dev/null || jvmdb refresh --hook || :

%transfiletriggerpostun -- /usr/share/jvmdb/conf.d/
! command -v jvmdb >/dev/null || jvmdb refresh --hook || :

%posttrans
jvmdb refresh --hook || :

# This is the last moment at which a stripped JDK can get its jmods back.
%preun
[ "$1" != 0 ] || jvmdb refresh --remove || :

%files
%license COPYING
%dir /etc/jvmdb
%config(noreplace) /etc/jvmdb/jvmdb.conf
%{_bindir}/*
%{_libexecdir}/jvmdb
%{_datadir}/bash-completion/completions/jvmdb
%{_datadir}/jvmdb
%exclude /usr/share/jvmdb/conf.d/auto.conf
%{_datadir}/pkgconfig/jvmdb.pc
%doc %{_datadir}/doc/jvmdb
%{_mandir}/man[1578]/*

%files auto
/usr/share/jvmdb/conf.d/auto.conf

%files libs
%license COPYING
%{_libdir}/libjvmdb.so.1*

%files devel
%{_includedir}/jvmdb.h
%{_libdir}/libjvmdb.so
%{_libdir}/pkgconfig/libjvmdb.pc
%{_mandir}/man3/*

%if %{with java}
%files agent
%license COPYING
%{_libdir}/jvmdb
%endif

%files rpm-macros
%{_rpmmacrodir}/macros.jvmdb
%{_rpmconfigdir}/brp-jvmdb
%{_rpmconfigdir}/jvmdb.req
%{_fileattrsdir}/jvmdb.attr

%changelog
* Tue Dec 29 2026 The jvmdb authors <jvmdb@example.org> - 0.2.0-1
- New upstream release.
