package intrinsic

const cipherProvider = "com/sun/crypto/provider/"

// cipherRows have routines only. Go's ciphers hide the state that the library keeps between calls.
func cipherRows() []group {
	return []group{
		{cipherProvider + "AESCrypt", []Row{
			{Method: "implEncryptBlock([BI[BI)V", ID: EncryptAES},
			{Method: "implDecryptBlock([BI[BI)V", ID: DecryptAES},
		}},
		{cipherProvider + "ElectronicCodeBook", []Row{
			{Method: "implECBEncrypt([BII[BI)I", ID: EncryptECB},
			{Method: "implECBDecrypt([BII[BI)I", ID: DecryptECB},
		}},
		{cipherProvider + "CipherBlockChaining", []Row{
			{Method: "implEncrypt([BII[BI)I", ID: EncryptCBC},
			{Method: "implDecrypt([BII[BI)I", ID: DecryptCBC},
		}},
		{cipherProvider + "CounterMode", []Row{{Method: "implCrypt([BII[BI)I", ID: CounterMode}}},
		{cipherProvider + "GHASH", []Row{
			{Method: "processBlocks([BII[J[J)V", ID: GHASH},
			{Method: "processBlock([BI[J[J)V", ID: GHASH},
		}},
		{cipherProvider + "ChaCha20Cipher", []Row{
			{Method: "chaCha20Block([IJ[B)V", ID: ChaCha20},
			{Method: "implChaCha20Block([I[B)I", ID: ChaCha20},
			{Method: "xor([BI[BI[BII)V", ID: XorBytes},
		}},
		{cipherProvider + "Poly1305", []Row{
			{Method: "processBlock([BII)V", ID: Poly1305},
			{Method: "processMultipleBlocks([BII[J[J)V", ID: Poly1305},
		}},
	}
}
