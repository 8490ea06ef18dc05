# Sonames, as regular expressions for what follows `lib`.

# NVIDIA's, beyond the families in cuda.yaml.
nvidia: npp\w+|nvjpeg\w*|custatevec|cudss|nvfatbin|nvshmem\w*|nvperf\w*|nvtx3interop

# NVIDIA's too. A package that links to one does so in a plug-in, and works without it.
back_ends: nvinfer\w*|nvonnxparser|cutensor\w*

# They come with the driver, so no environment has them.
driver: cuda|cudadebugger|nvcuvid|nvoptix|nvidia-[\w-]+|dxcore

# They come with the system: manylinux's list, and the rest of glibc and of a compiler's runtime.
system: c|m|mvec|dl|rt|pthread|util|nsl|anl|resolv|crypt|z|expat|gcc_s|stdc\+\+|atomic|gomp|X11|Xext|Xrender|ICE|SM|GL|glib-2\.0|gobject-2\.0|gthread-2\.0|python[\d.]+[dmt]*
