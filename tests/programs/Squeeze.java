import net.jpountz.lz4.LZ4Factory;
import org.xerial.snappy.Snappy;

/** Compresses and expands a text with the native code of lz4 and snappy. */
public class Squeeze {
    public static void main(String[] arguments) throws Exception {
        byte[] text = arguments[0].getBytes();
        LZ4Factory lz4 = LZ4Factory.nativeInstance();
        text = lz4.fastDecompressor().decompress(lz4.fastCompressor().compress(text), text.length);
        System.out.println(new String(Snappy.uncompress(Snappy.compress(text))));
    }
}
