/**
 * The C library functions that the compiler knows. Each is also a builtin, `__builtin_NAME`, and a
 * program that calls one without declaring it gets its real type.
 *
 * A signature is a letter for the result and one for each parameter, then `.` if it is variadic:
 * `v` void, `i` int, `u` unsigned, `l` long, `L` long long, `z` size_t, `p` void *, `P` const void *,
 * `s` char *, `S` const char *, `I` int *, `a` va_list, `D` long double; and in the mathematical
 * families, `T` for the floating type, `R` for a pointer to it and `C` for its complex type.
 */

export interface LibraryFunction {
  /** Empty for the helpers that no header declares. */
  readonly header: string;
  readonly signature: string;
  /** The suffix that chose `T`. */
  readonly precision: string;
}

/** By header: groups that are separated by commas, each a signature and then its functions. */
const FUNCTIONS: Readonly<Record<string, string>> = {
  "string.h":
    "ppPz memcpy memmove mempcpy,ppiz memset,iPPz memcmp,pPiz memchr,zS strlen,zSz strnlen," +
    "ssS strcpy strcat stpcpy,ssSz strncpy strncat stpncpy,iSS strcmp,iSSz strncmp," +
    "sSi strchr strrchr,sSS strstr strpbrk,zSS strspn strcspn,sS strdup,sSz strndup",
  "strings.h":
    "iPPz bcmp,vPpz bcopy,vpz bzero,sSi index rindex,iSS strcasecmp,iSSz strncasecmp,ii ffs",
  "stdlib.h":
    "v abort,vi exit _Exit,pz malloc alloca,pzz calloc aligned_alloc,ppz realloc,vp free," +
    "ipzz posix_memalign,ii abs,ll labs,LL llabs",
  "stdio.h":
    "iS. printf scanf,ipS. fprintf fscanf,isS. sprintf,iszS. snprintf,iSS. sscanf," +
    "iSa vprintf vscanf,ipSa vfprintf vfscanf,isSa vsprintf,iszSa vsnprintf,iSSa vsscanf," +
    "iS puts,ii putchar,iip putc fputc,iSp fputs fputs_unlocked,zPzzp fwrite fwrite_unlocked," +
    "iS. printf_unlocked,ipS. fprintf_unlocked,ii putchar_unlocked,iip putc_unlocked fputc_unlocked",
  "ctype.h":
    "ii isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct isspace " +
    "isupper isxdigit toascii tolower toupper",
  "wctype.h":
    "iu iswalnum iswalpha iswblank iswcntrl iswdigit iswgraph iswlower iswprint iswpunct " +
    "iswspace iswupper iswxdigit,uu towlower towupper",
  "fenv.h": "i fegetround,ii fesetround feclearexcept feraiseexcept fetestexcept",
  "unistd.h": "vi _exit,i fork,iSS. execl execle execlp",
  "":
    "ppPzz __memcpy_chk __memmove_chk __mempcpy_chk,ppizz __memset_chk," +
    "ssSz __strcpy_chk __stpcpy_chk __strcat_chk,ssSzz __strncpy_chk __stpncpy_chk __strncat_chk," +
    "isizS. __sprintf_chk,iszizS. __snprintf_chk,isizSa __vsprintf_chk,iszizSa __vsnprintf_chk," +
    "iiS. __printf_chk,ipiS. __fprintf_chk,iiSa __vprintf_chk,ipiSa __vfprintf_chk",
};

/** Likewise; each of these also comes with the suffixes `f` and `l`. */
const FAMILIES: Readonly<Record<string, string>> = {
  "math.h":
    "TT acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs " +
    "floor gamma j0 j1 lgamma log log10 log1p log2 logb nearbyint rint round roundeven significand sin " +
    "sinh sqrt tan tanh tgamma trunc y0 y1," +
    "TTT atan2 copysign drem fdim fmax fmin fmod hypot nextafter pow remainder scalb,TTTT fma," +
    "TTI frexp,TTi ldexp scalbn,TTl scalbln,TTR modf,TTTI remquo,TTD nexttoward,TiT jn yn," +
    "iT ilogb,lT lrint lround,LT llrint llround,vTRR sincos,TS nan",
  "complex.h":
    "TC cabs carg cimag creal,CCC cpow," +
    "CC cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh csqrt " +
    "ctan ctanh",
};

/** As in GCC, only these are also known for the `_FloatN` types. */
const SIZED_FAMILIES =
  /^(ceil|floor|fma|fmax|fmin|nearbyint|rint|round|roundeven|sqrt|trunc)(f32x?|f64x?|f128)$/;

function search(
  table: Readonly<Record<string, string>>,
  name: string,
  precision: string,
): LibraryFunction | undefined {
  const word = ` ${name}`;
  for (const header in table) {
    const text = table[header];
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      if (!" ,".includes(text.charAt(at + word.length))) continue;
      const start = text.lastIndexOf(",", at) + 1;
      return { header, signature: text.slice(start, text.indexOf(" ", start)), precision };
    }
  }
  return undefined;
}

export function findLibraryFunction(name: string): LibraryFunction | undefined {
  const found = search(FUNCTIONS, name, "") ?? search(FAMILIES, name, "");
  if (found !== undefined) return found;
  const suffix = /[fl]$/.exec(name)?.[0] ?? SIZED_FAMILIES.exec(name)?.[2];
  return suffix === undefined ? undefined : search(FAMILIES, name.slice(0, -suffix.length), suffix);
}
