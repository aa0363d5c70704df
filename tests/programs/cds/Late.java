import java.io.File;

/** Does what its arguments say, and only then asks Bar for its value. */
public class Late {
	public static void main(String[] arguments) throws Exception {
		switch (arguments.length > 0 ? arguments[0] : "") {
		case "attach":
			Class<?> type = Class.forName("com.sun.tools.attach.VirtualMachine");
			Object vm = type.getMethod("attach", String.class).invoke(null, String.valueOf(ProcessHandle.current().pid()));
			type.getMethod("loadAgent", String.class).invoke(vm, arguments[1]);
			break;
		case "move":
			new File(arguments[1]).renameTo(new File("moved"));
			break;
		case "options":
			System.out.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
			System.out.println(ProcessHandle.current().info().commandLine().get());
			break;
		default:
		}
		System.out.println(Bar.value());
	}
}
