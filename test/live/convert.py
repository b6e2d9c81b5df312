"""Downloads a Llama-style chat model and writes it as GGUF: convert.py REPOSITORY FILE

llama.cpp's own converter needs PyTorch, which is several times the size of the model.
"""
import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

repository, target = sys.argv[1:]
for name in ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]:
    folder = Path(hf_hub_download(repository, name)).parent
config = json.loads((folder / "config.json").read_text())
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(f"{target}.part", "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

tokenizer = json.loads((folder / "tokenizer.json").read_text())
ids = tokenizer["model"]["vocab"]
tokens = sorted(ids, key=ids.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in load_file(folder / "model.safetensors").items():
    tensor = tensor.astype("float32")
    if count := heads.get(name.split(".")[-2]):
        # llama.cpp rotates adjacent pairs of a head's rows, and Transformers rotates its two halves.
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
    writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(tensor, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
Path(f"{target}.part").rename(target)
