"""`make test-jvm`: a JVM inside a TensorFlow and JAX process calls the C library."""

import sysconfig

from support import ROOT, secure_node

JNI = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/jni"
LIBRARY = ROOT / "build/release/libtpuresolve.so.1"


def test_a_jvm_calls_the_c_library(make_host, closing, tmp_path):
    make_host(env=secure_node.serve(closing, tmp_path)).python(f"""
        import json, jax, jpype, tensorflow as tf, tpuresolve
        from concurrent.futures import ThreadPoolExecutor
        jpype.startJVM("-Djna.boot.library.path={JNI}", classpath=["/usr/share/java/jna.jar"])
        library = jpype.JClass("com.sun.jna.NativeLibrary").getInstance("{LIBRARY}")

        def from_java(_):
            text = jpype.JClass("com.sun.jna.ptr.PointerByReference")()
            resolve = library.getFunction("tpuresolve_resolve")
            assert resolve.invokeInt(['{{"timeout": 60}}', text]) == 0
            report = json.loads(str(text.getValue().getString(0)))
            library.getFunction("tpuresolve_free").invokeVoid([text.getValue()])
            return report["num_accelerators"], tpuresolve.resolve(timeout=60).num_accelerators

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(from_java, range(16))) == [(8, 8)] * 16
        assert int(tf.reduce_sum(tf.ones(8))) == int(jax.numpy.ones(8).sum()) == 8
    """)
