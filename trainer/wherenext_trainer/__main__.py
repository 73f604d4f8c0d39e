from wherenext_trainer.cli import main

main()
