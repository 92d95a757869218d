import java.io.*;
import java.lang.reflect.*;
import java.util.Arrays;

/**
 * Starts the class that the first argument names, and announces each read of standard input with the byte ENQ.
 * It is for systems that do not show whether one of the virtual machine's threads is reading.
 */
public class HarnessStart {
    public static void main(String[] args) throws Throwable {
        final OutputStream terminal = new FileOutputStream(FileDescriptor.out);
        System.setIn(new BufferedInputStream(new FilterInputStream(new FileInputStream(FileDescriptor.in)) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                terminal.write(5);
                return super.read(buffer, offset, length);
            }
        }));
        Method main = Class.forName(args[0]).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
