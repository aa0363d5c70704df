# The debhelper sequence add-on: Build-Depends: dh-sequence-jvmdb, or dh --with jvmdb.
use strict;
use warnings;

# By then every binary is stripped, and md5sums are still to come.
insert_before('dh_installdeb', 'dh_jvmdb');

1;
