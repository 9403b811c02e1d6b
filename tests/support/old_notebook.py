"""The set-up cell of a notebook that was written for a TPU Node."""

CELL = """
import tensorflow.compat.v1 as tf
import tensorflow_gcs_config
tpu = tf.distribute.cluster_resolver.TPUClusterResolver()
print("Running on TPU", tpu.cluster_spec().as_dict()["worker"])
tf.config.experimental_connect_to_host(tpu.get_master())
tensorflow_gcs_config.configure_gcs_from_colab_auth()
"""
