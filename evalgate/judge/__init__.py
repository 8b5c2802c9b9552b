"""The model judge: what it is shown, how it is asked, and what its replies mean. It only produces records."""
