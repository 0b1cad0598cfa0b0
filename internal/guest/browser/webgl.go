package browser

// WebGL is drawn by Mesa's software renderer, and all else as if there were no GPU.
//
// Chromium leaves its graphics process unsandboxed if that has a thread by then. Its own SwiftShader always starts
// some, while Mesa can be told not to. Mesa is reached through GLX, since through EGL it makes a call that the sandbox forbids.
var (
	webGLFlags = []string{
		"--use-gl=angle", "--use-angle=gl", "--ignore-gpu-blocklist",
		"--disable-gpu-compositing", "--disable-gpu-rasterization", "--disable-accelerated-2d-canvas", "--disable-accelerated-video-decode",
	}
	webGLEnv = []string{"LP_NUM_THREADS=0", "MESA_SHADER_CACHE_DISABLE=true"}
)
