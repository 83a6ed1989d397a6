# What workflowcheck does not know by itself. true marks a source of non-determinism.
decls:
  math/rand/v2.globalRand: true
  github.com/google/uuid.rander: true
  # The machine: another worker may give another answer.
  os.Args: true
  os.Environ: true
  os.Executable: true
  os.Getenv: true
  os.Getpid: true
  os.Getwd: true
  os.Hostname: true
  os.LookupEnv: true
  os.OpenFile: true
  os.Stat: true
  runtime.GOMAXPROCS: true
  runtime.NumCPU: true
  runtime.NumGoroutine: true
  (time.Time).Local: true
  # The real clock.
  time.After: true
  time.AfterFunc: true
  time.NewTicker: true
  time.NewTimer: true
  time.Since: true
  time.Tick: true
  time.Until: true
  # These use maps and caches inside, but the same input always gives the same result.
  encoding/json.Marshal: false
  encoding/json.Unmarshal: false
  (*encoding/json.Decoder).Decode: false
  reflect.DeepEqual: false
  # A pool asks for the number of cores, which changes no result. regexp and math/big use one.
  (*sync.Pool).Get: false
  (*sync.Pool).Put: false
