/** Loads the classes C1, C2 and so on, from the number of its first argument to that of its second. */
public class Many {
	public static void main(String[] arguments) throws Exception {
		for (int i = Integer.parseInt(arguments[0]); i <= Integer.parseInt(arguments[1]); i++)
			Class.forName("C".concat(String.valueOf(i)));
		System.out.println("done");
	}
}
