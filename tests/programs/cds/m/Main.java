package m;

public class Main {
	public static void main(String[] arguments) {
		System.out.println("module one " + Main.class.getProtectionDomain().getCodeSource().getLocation());
	}
}
