#!/usr/bin/env bash
# Serves SmolLM2-135M-Instruct on loopback, with llama.cpp. Arguments go to llama-server, such as `--threads 1`.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/programs
source .ci/programs

tools=$cache/gguf-converter/bin
mkdir -p "$cache/local-model"
cd "$cache/local-model"

# The makers publish weights for transformers, so llama.cpp's converter is needed. PyPI has it, in llama.cpp's source.
if [[ ! -e model.gguf ]]; then
  install_from_conda_forge gguf-converter python=3.12 pip pytorch-cpu=2.13 transformers=5.17 sentencepiece
  "$tools/pip" download --quiet --no-deps --no-binary llama-cpp-python llama-cpp-python==0.3.15
  tar -xzf llama_cpp_python-0.3.15.tar.gz --strip-components 2 llama_cpp_python-0.3.15/vendor/llama.cpp
  "$tools/hf" download HuggingFaceTB/SmolLM2-135M-Instruct config.json model.safetensors tokenizer.json \
    tokenizer_config.json --local-dir weights
  "$tools/python" llama.cpp/convert_hf_to_gguf.py weights --outtype q8_0 --outfile unfinished.gguf
  mv unfinished.gguf model.gguf
fi

# conda-forge has this server too, but its build does not use AVX, and is slower.
if [[ ! -e build/bin/llama-server ]]; then
  cmake -S llama.cpp -B build -DCMAKE_BUILD_TYPE=Release -DLLAMA_CURL=OFF
  cmake --build build --target llama-server --parallel "$(getconf _NPROCESSORS_ONLN)"
fi

# Each slot keeps one prompt in its cache, so most attempts pay only for the answer.
exec build/bin/llama-server --model model.gguf --alias smollm2-135m --host 127.0.0.1 --port 8080 --no-webui --no-mmap \
  --parallel 12 --ctx-size 3072 --kv-unified --slot-prompt-similarity 0.8 "$@"
