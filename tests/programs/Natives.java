package p;

import java.net.URL;
import java.net.URLClassLoader;

/** Calls the natives of natives.c in the way that its argument names, and loads no library itself. */
public class Natives {
    static native int variant();
    static native int absent();
    static native boolean echo(boolean value);
    static native byte echo(byte value);
    static native char echo(char value);
    static native short echo(short value);
    static native long echo(long value);
    static native float echo(float value);
    native synchronized double sum_ü(int a, double b, long[] c, float d, byte e, long f, short g, char h, int i);
    native Object self();
    static native void fail(String message);

    static class Registered {
        static native int loads();
    }

    static void types() {
        Natives object = new Natives();
        System.out.println(echo(true) + " " + echo((byte) -2) + " " + (int) echo('\uffff') + " "
                + echo((short) -3) + " " + echo(1L << 40) + " " + echo(1.5f) + " " + (object.self() == object)
                + " " + object.sum_ü(1, 2, new long[3], 4, (byte) -5, 6, (short) 7, (char) 8, 9));
        try {
            fail("thrown");
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static void isolated() throws Exception {
        URL here = Natives.class.getProtectionDomain().getCodeSource().getLocation();
        new URLClassLoader(new URL[] { here }, null).loadClass("p.Natives")
                .getMethod("main", String[].class).invoke(null, (Object) new String[] { "variant" });
    }

    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            try {
                switch (argument) {
                case "types": types(); break;
                case "isolated": isolated(); break;
                case "variant": System.out.println(variant()); break;
                case "absent": System.out.println(absent()); break;
                case "registered": System.out.println(Registered.loads()); break;
                case "by-name": System.loadLibrary("natives"); break;
                case "threads":
                    System.out.println(java.util.stream.IntStream.range(0, 999).parallel().map(i -> variant()).sum());
                    break;
                default: System.load(argument);
                }
            } catch (UnsatisfiedLinkError | IllegalCallerException e) {
                System.out.println(e.getClass().getSimpleName());
            }
        }
    }
}
