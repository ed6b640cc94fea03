name: pcs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  # pages
  - jupyterlab>=4.4,<5
  - voila>=0.5.8,<0.6
  - ipywidgets>=8.1,<9
  - ipywebrtc>=0.6,<0.7
  - anywidget>=0.9
  - matplotlib-base>=3.9
  # pipeline
  - numpy>=2
  - py-opencv>=4.13,<5=*headless*
  - dlib>=19.24=*cpu*
  - face_recognition_models
  - onnx
  - onnxruntime>=1.20=*cpu*
  - scikit-learn>=1.5
  - scikit-image>=0.24
  - scipy
  - pandas>=2.2
  - pillow>=11
  - pooch
  - psutil
  - platformdirs
  - pydantic>=2.7
  - tomli-w
  - filelock
  - tqdm
  - reportlab
  - cryptography
  - trimesh
  # training and lessons
  - pytorch-cpu
  - timm>=1.0
  - safetensors
  # clusters
  - distributed
  # tests and checks
  - pytest
  - hypothesis
  - aiosmtpd
  - ruff
  - mypy
  # pcs itself, and with it the rest of what pyproject.toml names
  - pip:
      - -e .[test,lint]
