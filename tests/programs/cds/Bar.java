public class Bar {
	static String value() {
		return "one";
	}
}
